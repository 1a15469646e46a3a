//! Describes how prost represents each field, for generated code that reads or sets it.

use std::collections::{BTreeMap, BTreeSet};

use keelgen_model::Api;
use keelgen_model::proto::{Protos, Tables};
use keelgen_support::proto::{Count, Field, Form, Kind, Types, fields_of};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::names::{self, child, from_root};
use crate::ir::ident;

/// The messages of a crate.
pub(crate) struct Messages<'a> {
    pub protos: &'a Protos,
    pub tables: &'a Tables<'a>,
    /// The Rust paths of the fields and variants that hold a `Box`.
    pub boxed: &'a BTreeSet<Vec<String>>,
}

impl<'a> Messages<'a> {
    /// Each message's name and type.
    pub fn all(&'a self) -> impl Iterator<Item = (&'a str, Typed<'a>)> {
        self.tables.messages.keys().map(|&name| (name, self.typed(Kind::Message(name), Count::Plain)))
    }

    /// What rules files add to a message.
    pub fn additions(&self, name: &str) -> Option<&'a Api> {
        self.protos.with_rules.get(name)
    }

    /// The messages that pass `test`, and those that contain one of them at any depth.
    pub fn holding(&self, test: impl Fn(&str, &[Field<'_>]) -> bool) -> BTreeSet<&'a str> {
        let (mut holders, mut unread) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (&name, fields) in &self.tables.messages {
            for part in fields.iter().filter_map(|field| field.kind.message()) {
                holders.entry(part).or_default().push(name);
            }
            if test(name, fields) {
                unread.push(name);
            }
        }
        let mut found = BTreeSet::new();
        while let Some(name) = unread.pop() {
            found.insert(name);
            unread.extend(holders.remove(name).unwrap_or_default());
        }
        found
    }

    /// A wrapper type, such as `StringValue`, is treated as the scalar that it wraps.
    fn typed(&'a self, kind: Kind<'a>, count: Count<'a>) -> Typed<'a> {
        let unwrapped = kind.message().and_then(|name| Form::of(self.tables, name).kind());
        let count = if matches!(count, Count::Repeated | Count::Map(_)) { count } else { Count::Plain };
        Typed { messages: self, kind: unwrapped.unwrap_or(kind).wrapped(), count }
    }
}

/// The type of a field's value when the field is set.
#[derive(Clone, Copy)]
pub(crate) struct Typed<'a> {
    messages: &'a Messages<'a>,
    pub kind: Kind<'a>,
    /// `Plain`, `Repeated` or a `Map`.
    pub count: Count<'a>,
}

impl<'a> Typed<'a> {
    /// The type of a list's items, or of a map's values.
    pub fn element(self) -> Option<Self> {
        (self.count != Count::Plain).then_some(Self { count: Count::Plain, ..self })
    }

    /// The type of a map's keys.
    pub fn key(self) -> Option<Self> {
        if let Count::Map(key) = self.count { Some(self.messages.typed(key, Count::Plain)) } else { None }
    }

    /// Whether Rust orders the values, and finds them equal when CEL does.
    pub fn is_ordered(self) -> bool {
        !matches!(self.kind, Kind::Double | Kind::Float | Kind::Message(_))
    }

    /// For a `Struct` or a `ListValue`, the name and type of the field that holds its values.
    pub fn inside(self) -> Option<(Ident, Self)> {
        let (name, count) = match self.kind.message().filter(|_| self.count == Count::Plain)? {
            "google.protobuf.Struct" => ("fields", Count::Map(Kind::String)),
            "google.protobuf.ListValue" => ("values", Count::Repeated),
            _ => return None,
        };
        Some((ident(name), self.messages.typed(Kind::Message(names::VALUE), count)))
    }

    /// The message's name, if rules can access its fields.
    pub fn message(self) -> Option<&'a str> {
        self.form()?.message()
    }

    fn form(self) -> Option<Form<'a>> {
        self.kind.message().filter(|_| self.count == Count::Plain).map(|name| Form::of(self.messages.tables, name))
    }

    /// The message's fields in declaration order.
    pub fn members(self) -> impl Iterator<Item = Member<'a>> {
        self.form().map_or(&[][..], Form::fields).iter().map(move |field| Member::new(self, field))
    }

    /// The statements that check each field whose values are among `messages`. Errors are reported in order of name.
    pub fn nested_calls(self, messages: &BTreeSet<&str>, access: impl Fn(&Member<'a>) -> TokenStream) -> TokenStream {
        let mut members: Vec<_> = self.members().filter(|member| member.typed.is_among(messages)).collect();
        members.sort_by_key(|member| member.field.name);
        let call = |member: &Member<'a>| match (access(member), member.typed.each()) {
            (start, each) if member.typed.element().is_some() => quote!(#start.#each(|it| it.nested());),
            (start, _) => quote!(#start.nested();),
        };
        members.iter().map(call).collect()
    }

    pub fn member(self, name: &str) -> Option<Member<'a>> {
        self.form()?.fields().iter().find(|field| field.name == name).map(|field| Member::new(self, field))
    }

    /// Like [`Self::member`], but also for a well-known type whose JSON form hides its fields.
    pub fn raw_member(self, name: &str) -> Option<Member<'a>> {
        let fields = fields_of(self.messages.tables, self.kind.message().filter(|_| self.count == Count::Plain)?)?;
        fields.iter().find(|field| field.name == name).map(|field| Member::new(self, field))
    }

    /// Whether keywords and rules can use the Rust values without a conversion.
    pub fn has_plain_values(self) -> bool {
        matches!(self.kind, Kind::Bool | Kind::Int32 | Kind::Int64 | Kind::String | Kind::Uint32)
    }

    /// Whether the values are among `messages`.
    pub fn is_among(self, messages: &BTreeSet<&str>) -> bool {
        self.kind.message().is_some_and(|name| messages.contains(name))
    }

    /// The method of `check::Field` and `check::Pair` that iterates over a list or a map.
    pub fn each(self) -> Ident {
        ident(if matches!(self.count, Count::Map(key) if key != Kind::String) { "entries" } else { "each" })
    }

    /// An expression for the `Kind` of the values.
    pub fn kind_tokens(self) -> TokenStream {
        let kind = kind_expression(self.kind);
        quote!(proto::#kind)
    }

    /// The variant for an enum value. An alias uses the variant of the first value with the same number.
    pub fn variant(self, name: &str) -> Option<TokenStream> {
        let Kind::Enum(enumeration) = self.kind else { return None };
        let values = self.messages.tables.values(enumeration);
        let (_, number) = values.iter().find(|(known, _)| *known == name)?;
        let (first, _) = values.iter().find(|(_, known)| known == number)?;
        let value = self.messages.protos.pool.get_enum_by_name(enumeration)?.get_value_by_name(first)?;
        Some(from_root(&child(&names::type_path(enumeration), names::variant(&value))))
    }

    pub fn rust(self) -> TokenStream {
        let one = |kind: Kind<'_>| match kind.wrapped() {
            Kind::Bool => quote!(bool),
            Kind::Bytes => quote!(Vec<u8>),
            Kind::Double => quote!(f64),
            Kind::Float => quote!(f32),
            Kind::Int64 => quote!(i64),
            Kind::String => quote!(String),
            Kind::Uint32 => quote!(u32),
            Kind::Uint64 => quote!(u64),
            Kind::Message(name) => match names::well_known(name) {
                Some(path) => path.parse().unwrap_or_default(),
                None => from_root(&names::type_path(name)),
            },
            _ => quote!(i32),
        };
        match (self.count, one(self.kind)) {
            (Count::Repeated, item) => quote!(Vec<#item>),
            (Count::Map(key), value) => Some(one(key)).map(|key| quote!(BTreeMap<#key, #value>)).unwrap_or_default(),
            (_, value) => value,
        }
    }
}

/// A message's field.
pub(crate) struct Member<'a> {
    pub field: &'a Field<'a>,
    pub typed: Typed<'a>,
    /// The field of the Rust struct. For a member of a oneof, this is the oneof's field.
    pub slot: Ident,
    pub holder: Holder,
    pub is_boxed: bool,
}

/// The wrapper type around a field's value.
pub(crate) enum Holder {
    /// No wrapper. The field counts as unset while it is zero or empty.
    Zero,
    /// No wrapper. The field is always set.
    Nothing,
    Option,
    /// The oneof variant with this path.
    Variant(TokenStream),
}

impl<'a> Member<'a> {
    fn new(owner: Typed<'a>, field: &'a Field<'a>) -> Self {
        let (messages, name) = (owner.messages, owner.kind.message().unwrap_or_default());
        let declared = messages.protos.pool.get_message_by_name(name).and_then(|it| it.get_field(field.number));
        let (slot, path, holder) = match (field.count, declared.and_then(|it| it.containing_oneof())) {
            (Count::Oneof(slot), Some(oneof)) => {
                let path = child(&names::oneof_path(&oneof), names::camel(field.name));
                (slot, path.clone(), Holder::Variant(from_root(&path)))
            }
            (count, _) => {
                let holder = match count {
                    Count::Always => Holder::Nothing,
                    Count::Plain if field.kind.message().is_some() => Holder::Option,
                    Count::Optional => Holder::Option,
                    _ => Holder::Zero,
                };
                (field.name, child(&names::type_path(name), names::snake(field.name)), holder)
            }
        };
        let (typed, is_boxed) = (messages.typed(field.kind, field.count), messages.boxed.contains(&path));
        Self { field, typed, slot: ident(&names::snake(slot)), holder, is_boxed }
    }

    /// An `Option<&T>` of the field of `owner`.
    pub fn option(&self, owner: &TokenStream) -> TokenStream {
        let slot = &self.slot;
        match &self.holder {
            Holder::Zero => quote!(proto::nonzero(&#owner.#slot)),
            Holder::Nothing => quote!(Some(&#owner.#slot)),
            Holder::Option => quote!(#owner.#slot.as_ref()),
            Holder::Variant(path) => quote!(match &#owner.#slot { Some(#path(it)) => Some(it), _ => None }),
        }
    }

    /// A test of whether the field of `owner` is set, and its opposite.
    pub fn tests(&self, owner: &TokenStream) -> [TokenStream; 2] {
        let slot = &self.slot;
        let it = quote!(#owner.#slot);
        match (&self.holder, self.typed.count, self.typed.kind) {
            (Holder::Nothing, ..) => [quote!(true), quote!(false)],
            (Holder::Option, ..) => [quote!(#it.is_some()), quote!(#it.is_none())],
            (Holder::Variant(path), ..) => [quote!(), quote!(!)].map(|not| quote!(#not matches!(#it, Some(#path(_))))),
            (_, Count::Repeated | Count::Map(_), _) | (.., Kind::String | Kind::Bytes) => {
                [quote!(!#it.is_empty()), quote!(#it.is_empty())]
            }
            (.., Kind::Bool) => [quote!(#it), quote!(!#it)],
            (.., Kind::Double | Kind::Float) => [quote!(#it != 0.0), quote!(#it == 0.0)],
            _ => [quote!(#it != 0), quote!(#it == 0)],
        }
    }

    /// The method of `check::At` and `check::Pair` that accesses the field of `owner`, and its argument.
    pub fn accessor(&self, owner: &TokenStream) -> (Ident, TokenStream) {
        let slot = &self.slot;
        let method = match self.holder {
            Holder::Zero => "nonzero",
            Holder::Nothing => "field",
            Holder::Option => "optional",
            Holder::Variant(_) => return (ident("variant"), self.option(owner)),
        };
        (ident(method), quote!(&#owner.#slot))
    }
}

/// An expression for a `Kind`, where that type is in scope.
pub(crate) fn kind_expression(kind: Kind<'_>) -> TokenStream {
    match kind {
        Kind::Enum(name) => quote!(Kind::Enum(#name)),
        Kind::Message(name) => quote!(Kind::Message(#name)),
        Kind::Group(name) => quote!(Kind::Group(#name)),
        scalar => {
            let name = format_ident!("{}", format!("{scalar:?}"));
            quote!(Kind::#name)
        }
    }
}
