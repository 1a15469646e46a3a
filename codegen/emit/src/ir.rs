//! The intermediate representation. Lowering makes every decision, and the emitters only print the result.

use std::collections::HashSet;

use keelgen_model::{Api, NodeRef, Standard};
use keelgen_support::structure::JsonType;
use proc_macro2::{Ident, TokenStream};

use crate::kubernetes;

/// The types of one group and version, or of one bare schema.
#[derive(Default)]
pub(crate) struct Module<'m> {
    /// The module's path from the crate's root.
    pub path: Vec<String>,
    /// What the module is for: an `apiVersion`, or a bare schema's name.
    pub subject: String,
    pub apis: Vec<&'m Api>,
    /// Each comes after the types of its fields, unless they form a cycle.
    pub types: Vec<TypeDef<'m>>,
    /// Definitions that are neither structs nor enums.
    pub aliases: Vec<Alias<'m>>,
    /// The minor version of Kubernetes that has every field for which the module uses k8s-openapi's types.
    pub oldest_kubernetes: Option<u32>,
}

impl<'m> Module<'m> {
    pub fn get(&self, id: TypeId) -> &TypeDef<'m> {
        &self.types[id.0]
    }

    /// The Cargo feature that enables the module.
    pub fn feature(&self) -> String {
        self.path.join("-").replace('_', "-")
    }

    /// The types that are declared here, by name.
    pub fn own_types(&self) -> Vec<(TypeId, &TypeDef<'m>)> {
        let all = self.types.iter().enumerate().map(|(index, def)| (TypeId(index), def));
        let mut own: Vec<_> = all.filter(|(_, def)| def.import.is_none() && !def.is_hidden).collect();
        own.sort_by_cached_key(|(_, def)| (def.root_of().is_none(), def.name.clone()));
        own
    }

    /// The structs that are declared here and are not replaced by a user's type.
    pub fn own_structs(&self) -> Vec<(TypeId, &TypeDef<'m>, &Struct<'m>)> {
        let own = self.own_types().into_iter().filter(|(_, def)| def.replacement.is_none());
        own.filter_map(|(id, def)| Some((id, def, def.as_struct()?))).collect()
    }

    /// The struct that `ty` refers to, if generated code can access its fields.
    pub fn struct_of(&self, ty: &Ty<'m>) -> Option<&Struct<'m>> {
        self.def_of(ty).filter(|def| def.replacement.is_none() && !def.is_hidden)?.as_struct()
    }

    pub fn def_of(&self, ty: &Ty<'m>) -> Option<&TypeDef<'m>> {
        if let Form::Named(id) = ty.form { Some(self.get(id)) } else { None }
    }

    /// Whether the struct can implement `Default`, which needs a default for each of its required fields.
    pub fn implements_default(&self, body: &Struct<'m>) -> bool {
        // Many paths may lead to one type, so each type is visited once.
        let (mut waiting, mut seen) = (vec![body], HashSet::new());
        while let Some(body) = waiting.pop() {
            for field in
                body.fields.iter().filter(|it| !it.optional && !it.ty.nullable && !body.has_default_function(it))
            {
                if matches!(field.ty.form, Form::Tuple(_)) {
                    return false;
                }
                let Form::Named(id) = field.ty.form else { continue };
                let Some(part) = self.struct_of(&field.ty).filter(|_| !field.boxed) else { return false };
                if seen.insert(id) {
                    waiting.push(part);
                }
            }
        }
        true
    }

    /// Whether generated code can read a value only through its JSON form.
    pub fn is_opaque(&self, ty: &Ty<'m>) -> bool {
        matches!(ty.form, Form::Metadata | Form::U64 | Form::Tuple(_))
            || self.def_of(ty).is_some_and(|def| def.replacement.is_some() || def.is_hidden || def.is_union())
    }

    /// The files of the module's standalone schema, if the jsonschema crate evaluates it.
    pub fn standard(&self) -> Option<&'m Standard> {
        self.apis[0].standard.as_deref()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TypeId(pub usize);

/// A struct or an enum.
pub(crate) struct TypeDef<'m> {
    pub name: String,
    /// Its other names: those that it had earlier, and those that single fields use.
    pub aliases: Vec<String>,
    /// The first schema node that has this type. The others differ only in documentation, default and nullability.
    pub node: NodeRef<'m>,
    /// Every schema node that has this type.
    pub sites: Vec<Site<'m>>,
    pub body: Body<'m>,
    /// Equal for equal types, in all modules. A type that is nominal or part of a cycle has none.
    pub shape_key: Option<usize>,
    /// The identical type in a sibling group, if this type is only a re-export of it.
    pub import: Option<Import>,
    /// The user's type, if this type is only an alias of it.
    pub replacement: Option<Snippet>,
    /// Whether the type occurs only inside k8s-openapi's types, so that it needs no declaration.
    pub is_hidden: bool,
    pub derives: Vec<Snippet>,
}

/// A place in a schema that has a struct or an enum.
#[derive(Clone)]
pub(crate) struct Site<'m> {
    pub node: NodeRef<'m>,
    /// The kind or the definition that `path` starts from.
    pub root: NodeRef<'m>,
    pub is_in_kind: bool,
    pub path: Vec<Segment<'m>>,
    /// If the node is a variant of the union at `path` or an item of the tuple there, what it is called.
    pub part: Option<&'m str>,
    /// The Kubernetes type that the node is a copy of.
    pub kubernetes: Option<&'static kubernetes::Type>,
}

/// A field on the way to a [`Site`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Segment<'m> {
    pub wire_name: &'m str,
    /// Whether the way continues in the items of a list or the values of a map.
    pub is_collection: bool,
}

impl<'m> Site<'m> {
    pub fn root_name(&self) -> &'m str {
        self.root.node().definition.as_ref().map_or("", |definition| &definition.name)
    }

    pub fn field_name(&self) -> &'m str {
        self.path.last().map_or("", |segment| segment.wire_name)
    }
}

/// The site as `keelgen explain` takes it, such as `Widget.spec.size`.
impl std::fmt::Display for Site<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.root_name())?;
        self.path.iter().try_for_each(|segment| write!(f, ".{}", segment.wire_name))
    }
}

impl<'m> TypeDef<'m> {
    pub fn ident(&self) -> Ident {
        ident(&self.name)
    }

    pub fn as_struct(&self) -> Option<&Struct<'m>> {
        if let Body::Struct(body) = &self.body { Some(body) } else { None }
    }

    pub fn is_union(&self) -> bool {
        matches!(self.body, Body::Union(_))
    }

    /// Whether the settings ask for schemars' trait, which is implemented from the schema and not derived.
    pub fn has_json_schema(&self) -> bool {
        self.replacement.is_none() && self.derives.iter().any(|derive| derive.name() == "JsonSchema")
    }

    /// The Kubernetes type that all sites are a copy of.
    pub fn kubernetes(&self) -> Option<&'static kubernetes::Type> {
        let first = self.sites.first()?.kubernetes?;
        self.sites.iter().all(|site| site.kubernetes.is_some_and(|it| it.name == first.name)).then_some(first)
    }

    pub fn root_of(&self) -> Option<&'m Api> {
        self.as_struct()?.root_of
    }

    pub fn kind(&self) -> Option<&'m keelgen_model::Kind> {
        self.as_struct()?.kind()
    }
}

/// Rust code from keelgen.toml that syn has parsed. It is kept as text, because syntax trees are not `Sync`.
#[derive(Clone)]
pub(crate) struct Snippet(String);

impl Snippet {
    pub fn of(parsed: impl quote::ToTokens) -> Self {
        Self(parsed.to_token_stream().to_string())
    }

    pub fn is_from_k8s_openapi(&self) -> bool {
        self.0.trim_start_matches([':', ' ']).starts_with("k8s_openapi ")
    }

    /// The last segment of a path.
    pub fn name(&self) -> &str {
        self.0.rsplit(':').next().unwrap_or_default().trim()
    }
}

impl quote::ToTokens for Snippet {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.parse::<TokenStream>());
    }
}

/// A type in another module.
#[derive(Clone)]
pub(crate) struct Import {
    pub module: Vec<String>,
    pub name: String,
}

pub(crate) enum Body<'m> {
    Struct(Struct<'m>),
    /// An enum of strings, with an extra variant [`UNLISTED`] for any other string.
    Enum(Vec<Variant>),
    /// An enum with a variant for each form that the value may have.
    Union(Vec<Branch<'m>>),
}

pub(crate) struct Branch<'m> {
    /// Its `wire_name` is what the schema calls the branch.
    pub variant: Variant,
    pub ty: Ty<'m>,
    pub boxed: bool,
    pub json_type: JsonType,
    pub test: Test<'m>,
}

/// What tells a variant from the later ones that can have the same JSON type.
pub(crate) enum Test<'m> {
    None,
    /// The field of this name has this value.
    Tag(&'m str, &'m str),
    /// The value is valid against one of these nodes.
    Fits(Vec<NodeRef<'m>>),
}

impl Body<'_> {
    /// The name in documents and the Rust name of each field or variant.
    pub fn members(&mut self) -> Vec<(&str, &mut String)> {
        match self {
            Self::Struct(body) => body.fields.iter_mut().map(|it| (it.wire_name.as_str(), &mut it.name)).collect(),
            Self::Enum(variants) => variants.iter_mut().map(|it| (it.wire_name.as_str(), &mut it.name)).collect(),
            Self::Union(branches) => {
                branches.iter_mut().map(|it| (it.variant.wire_name.as_str(), &mut it.variant.name)).collect()
            }
        }
    }

    /// The name in documents of each field or variant.
    pub fn wire_names(&self) -> Vec<&str> {
        match self {
            Self::Struct(body) => body.fields.iter().map(|it| &*it.wire_name).collect(),
            Self::Enum(variants) => variants.iter().map(|it| &*it.wire_name).collect(),
            Self::Union(branches) => branches.iter().map(|it| &*it.variant.wire_name).collect(),
        }
    }
}

/// The variant that holds a string which the schema does not list.
pub(crate) const UNLISTED: &str = "Unlisted";

pub(crate) struct Variant {
    pub name: String,
    pub wire_name: String,
}

#[derive(Clone, Default)]
pub(crate) struct Struct<'m> {
    /// Sorted by wire name.
    pub fields: Vec<Field<'m>>,
    /// A flattened `BTreeMap` for the keys that match no field.
    pub extra: Option<Extra<'m>>,
    /// The schema that has this struct as its root type, if any.
    pub root_of: Option<&'m Api>,
    /// Whether the API server preserves unknown fields here, because this node or an enclosing list says so.
    pub preserves_unknown: bool,
    /// Whether anything in the struct, at any depth, has checks or defaults. Both flags may be false positives.
    pub has_checks: bool,
    pub has_defaults: bool,
}

impl<'m> Struct<'m> {
    pub fn field(&self, wire_name: &str) -> Option<&Field<'m>> {
        self.fields.iter().find(|field| field.wire_name == wire_name)
    }

    /// `extra`, if a valid value can have anything in it.
    pub fn allowed_extra(&self) -> Option<&Extra<'m>> {
        self.extra.as_ref().filter(|extra| extra.is_allowed)
    }

    /// The types of the fields, and of the values in `extra`.
    pub fn parts(&self) -> impl Iterator<Item = &Ty<'m>> {
        self.fields.iter().map(|field| &field.ty).chain(self.extra.iter().flat_map(|extra| &extra.values))
    }

    /// Whether a required field gets its value from a function when a document lacks it.
    pub fn has_default_function(&self, field: &Field<'_>) -> bool {
        let is_identity = field.is_envelope && self.kind().is_some() && !matches!(field.ty.form, Form::Metadata);
        !field.optional && (is_identity || field.ty.node.default.is_some())
    }

    pub fn kind(&self) -> Option<&'m keelgen_model::Kind> {
        self.root_of?.kind.as_ref()
    }
}

#[derive(Clone)]
pub(crate) struct Extra<'m> {
    pub name: String,
    /// `None` if the values can be any JSON.
    pub values: Option<Ty<'m>>,
    /// Whether the schema allows such keys. If not, the map only keeps the fields of a newer schema.
    pub is_allowed: bool,
}

/// A struct's field. Its Rust type is, with `T` for the form (in a `Box` if `boxed`):
///
/// | | not nullable | nullable |
/// |---|---|---|
/// | always there | `T` | `Option<T>` |
/// | optional | `Option<T>` | `Nullable<T>` |
#[derive(Clone)]
pub(crate) struct Field<'m> {
    pub name: String,
    pub wire_name: String,
    pub ty: Ty<'m>,
    pub optional: bool,
    pub boxed: bool,
    /// Whether it is `apiVersion`, `kind` or `metadata` of a resource, whose node may be a blank one.
    pub is_envelope: bool,
    /// Whether a rules file marks the field as secret. That applies to every use of the struct.
    pub secret: bool,
    /// The alias by which the field refers to a type that it shares with unrelated fields.
    pub type_alias: Option<String>,
}

impl Field<'_> {
    pub fn ident(&self) -> Ident {
        ident(&self.name)
    }
}

/// A value's type where it is used. As an item of a list or a value of a map, a nullable one is an `Option`.
#[derive(Clone)]
pub(crate) struct Ty<'m> {
    pub form: Form<'m>,
    pub node: NodeRef<'m>,
    pub nullable: bool,
    /// Whether an enclosing list preserves the unknown fields of its items.
    pub inherits_preserving: bool,
}

#[derive(Clone)]
pub(crate) enum Form<'m> {
    Bool,
    I32,
    I64,
    U64,
    F64,
    /// A string of any format. CEL may see it as a timestamp, a duration or bytes.
    String,
    IntOrString,
    /// `json::Value`.
    Json,
    /// `BTreeMap<String, json::Value>`: an object whose members have no schema.
    JsonMap,
    /// `ObjectMeta`, from keelgen-support or k8s-openapi.
    Metadata,
    Named(TypeId),
    /// `Vec<T>`.
    List(Box<Ty<'m>>),
    /// `BTreeMap<String, T>`.
    Map(Box<Ty<'m>>),
    Tuple(Vec<Ty<'m>>),
}

impl<'m> Ty<'m> {
    /// A value that is never null.
    pub fn new(form: Form<'m>, node: NodeRef<'m>) -> Self {
        Self { form, node, nullable: false, inherits_preserving: false }
    }

    /// The type inside any lists and maps.
    pub fn innermost(&self) -> &Self {
        match &self.form {
            Form::List(inner) | Form::Map(inner) => inner.innermost(),
            _ => self,
        }
    }
}

/// A type alias for a definition that is neither a struct nor an enum.
pub(crate) struct Alias<'m> {
    pub name: String,
    pub ty: Ty<'m>,
    /// The schema that has this as its root type, if any. The alias is then a newtype, so it can implement `Admit`.
    pub root_of: Option<&'m Api>,
}

/// An identifier for a name that lowering has chosen, raw if it is a keyword.
pub(crate) fn ident(name: &str) -> Ident {
    let span = proc_macro2::Span::call_site();
    if crate::words::is_keyword(name) { Ident::new_raw(name, span) } else { Ident::new(name, span) }
}
