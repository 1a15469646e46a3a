//! `Validate` for each type: one statement for each field that has anything to check.
//!
//! A value's own schema node, a branch of a combinator and an overlay from a rules file are all emitted the same way.
//! Only the first can delegate to the `Validate` impl of a named type.

use keelgen_model::{Api, Keyword, NodeRef};
use keelgen_support::Hop;
use keelgen_support::structure::{Additional, JsonType, ListType, Structure};
use proc_macro2::TokenStream;
use quote::quote;

use super::fields::{accessor, key_fields};
use super::rules::Rules;
use crate::ir::{Extra, Field, Form, Module, Struct, Ty, ident};
use crate::layout::SCHEMA_FILE;
use crate::shared::functions::Functions;
use crate::shared::json_checks::JsonChecks;
use crate::shared::keywords::{self, KeywordChecks};
use crate::shared::{literal, statement, types};

pub(super) fn items<'m>(module: &Module<'m>, rules: &mut Rules<'_, 'm>) -> Vec<TokenStream> {
    let mut checks = Checks {
        module,
        keywords: KeywordChecks::default(),
        json: JsonChecks::default(),
        owner: String::new(),
        added: Functions::default(),
    };
    let mut impls = Vec::new();
    for (id, def, body) in module.own_structs() {
        let ty = Ty::new(Form::Named(id), def.node);
        checks.begin(&def.name);
        let own = standard(module, def.node, body.root_of)
            .unwrap_or_else(|| method("check", checks.structure(&ty, body, def.node, Origin::Own, &quote!(self))));
        let added =
            checks.added(body.root_of, |checks, node| checks.structure(&ty, body, node, Origin::Added, &quote!(self)));
        impls.push((def.ident(), [own, added], rules.of_struct(&def.name, &ty, body), body.root_of));
    }
    for alias in module.aliases.iter().filter(|alias| alias.root_of.is_some()) {
        checks.begin(&alias.name);
        let whole = |checks: &mut Checks<'_, 'm>, node, origin| {
            statement(&quote!(at.this(&self.0)), &checks.item(&alias.ty, node, origin))
        };
        let own = standard(module, alias.ty.node, alias.root_of)
            .unwrap_or_else(|| method("check", whole(&mut checks, alias.ty.node, Origin::Own)));
        let added = checks.added(alias.root_of, |checks, node| whole(checks, node, Origin::Added));
        impls.push((ident(&alias.name), [own, added], rules.of_newtype(alias), alias.root_of));
    }

    let (mut items, mut plain) = (Vec::new(), TokenStream::new());
    for (name, [own, added], rules, root_of) in impls {
        let secrets: Vec<_> =
            root_of.iter().flat_map(|api| &api.added.secrets).map(|it| Hop::join(&it.hops())).collect();
        let secrets = (!secrets.is_empty()).then(|| quote!(const SECRETS: &[&str] = &[#(#secrets),*];));
        let members: TokenStream = [own, method("check_added", added), rules].into_iter().chain(secrets).collect();
        if members.is_empty() {
            plain.extend(quote!(impl Validate for #name {}));
        } else {
            items.push(quote!(impl Validate for #name { #members }));
        }
    }
    items.extend(checks.added.items.into_iter().chain(std::mem::take(&mut rules.walks.items)));
    items.extend(checks.json.functions(&mut checks.keywords));
    let schema = module.standard().map(|_| {
        quote! {
            #[allow(dead_code, reason = "a schema may have no type that needs it")]
            pub(super) static SCHEMA: std::sync::LazyLock<keelgen_support::standard::Bundle> =
                std::sync::LazyLock::new(|| keelgen_support::standard::Bundle::parse(include_str!(#SCHEMA_FILE)));
        }
    });
    schema.into_iter().chain([checks.keywords.statics]).chain(items).chain([plain]).collect()
}

fn method(name: &str, body: TokenStream) -> TokenStream {
    let name = ident(name);
    if body.is_empty() { body } else { quote!(fn #name(&self, at: check::At<'_>) { #body }) }
}

/// The members that stand in for `check`, if the jsonschema crate evaluates the node.
fn standard(module: &Module<'_>, node: NodeRef<'_>, root_of: Option<&Api>) -> Option<TokenStream> {
    let uri = module.standard()?.uri_of(&node)?;
    let is_all = |api: &Api| !node.has_rules && api.added.overlays.is_empty() && api.added.defaults.is_empty();
    let only = root_of.is_some_and(is_all).then(|| quote! { const IS_ONLY_STANDARD: bool = true; });
    Some(quote! {
        const STANDARD: Option<check::Standard> = Some(|it| SCHEMA.problems(#uri, it));
        #only
        fn validate(&self) -> Result<(), keelgen_support::Report> { check::validate_standard(self) }
    })
}

/// The origin of the schema node that a value is checked against.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// The node that the value's type was generated from.
    Own,
    /// A combinator of the schema.
    Branch,
    /// A rules file.
    Added,
}

impl Origin {
    fn of_branches(self) -> Self {
        if self == Self::Own { Self::Branch } else { self }
    }
}

struct Checks<'a, 'm> {
    module: &'a Module<'m>,
    keywords: KeywordChecks,
    json: JsonChecks<'m>,
    owner: String,
    /// The functions for the checks that rules files add to each struct. Several kinds often share one.
    added: Functions,
}

impl<'m> Checks<'_, 'm> {
    fn begin(&mut self, type_name: &str) {
        (self.owner, self.keywords.about) = (type_name.to_owned(), type_name.to_owned());
    }

    fn added(&mut self, root_of: Option<&'m Api>, emit: impl Fn(&mut Self, NodeRef<'m>) -> TokenStream) -> TokenStream {
        let (mut errors, mut warnings) = (TokenStream::new(), TokenStream::new());
        let Some(api) = root_of else { return errors };
        for overlay in api.added.overlays.iter().filter(|it| !it.warns) {
            errors.extend(emit(self, api.schema.get(overlay.root)));
        }
        for overlay in api.added.overlays.iter().filter(|it| it.warns) {
            warnings.extend(emit(self, api.schema.get(overlay.root)));
        }
        if warnings.is_empty() { errors } else { quote!(#errors let at = at.warning(); #warnings) }
    }

    /// The statements that check the struct `this` against `node`. `at` tracks the field path.
    fn structure(
        &mut self,
        ty: &Ty<'m>,
        body: &Struct<'m>,
        node: NodeRef<'m>,
        origin: Origin,
        this: &TokenStream,
    ) -> TokenStream {
        let whole = quote!(at.this(#this));
        let mut statements = match body.root_of {
            Some(api) if origin == Origin::Own && api.kind.is_some() => quote!(at.metadata(&#this.metadata);),
            _ if node.is_resource => statement(&whole, &as_json(&quote!(.embedded_resource()))),
            _ => TokenStream::new(),
        };
        statements.extend(node.required.iter().filter_map(|name| require(body, name, this)));
        statements.extend(count_properties(body, node, this));
        for (field, property) in body.fields.iter().filter_map(|field| Some((field, node.property(&field.wire_name)?)))
        {
            self.keywords.about = format!("{} {}", self.owner, field.wire_name);
            let chain = match origin {
                // A shared struct's fields may have been lowered from another node that has the same type.
                Origin::Own => self.field(field, field.ty.node, origin),
                _ => self.field(field, property, origin),
            };
            statements.extend(statement(&access(field, this), &chain));
        }
        if let (Some(Extra { name, values: Some(values), .. }), Some(node)) = (&body.extra, node.values()) {
            let extra = ident(name);
            statements.extend(statement(&quote!(at.this(&#this.#extra)), &self.each(values, node, origin)));
        }
        statements.extend(statement(&whole, &as_json(&keywords::allowed(node))));
        statements.extend(statement(
            &whole,
            &keywords::combinators(node, |branch| self.value(ty, branch, origin.of_branches())),
        ));
        statements
    }

    fn field(&mut self, field: &Field<'m>, node: NodeRef<'m>, origin: Origin) -> TokenStream {
        let chain = self.nullable(&field.ty, node, origin);
        let or_null = (field.ty.nullable && !field.optional).then(|| quote!(.or_null()));
        let unboxed = (field.boxed && origin == Origin::Added).then(|| quote!(.unboxed()));
        if chain.is_empty() { chain } else { quote!(#or_null #unboxed #chain) }
    }

    /// The chain for a value that is an `Option` if it is nullable.
    fn item(&mut self, ty: &Ty<'m>, node: NodeRef<'m>, origin: Origin) -> TokenStream {
        let chain = self.nullable(ty, node, origin);
        if ty.nullable && !chain.is_empty() { quote!(.or_null() #chain) } else { chain }
    }

    fn nullable(&mut self, ty: &Ty<'m>, node: NodeRef<'m>, origin: Origin) -> TokenStream {
        let allowed = node.keywords.allowed();
        let refuses_null =
            ty.nullable && !allowed.is_empty() && !(node.is_plain && allowed.iter().any(|it| it.is_null()));
        let (not_null, chain) = (refuses_null.then(|| quote!(.not_null())), self.value(ty, node, origin));
        quote!(#not_null #chain)
    }

    /// The call chain that checks a value of type `ty` against `node`.
    fn value(&mut self, ty: &Ty<'m>, node: NodeRef<'m>, origin: Origin) -> TokenStream {
        match (&ty.form, self.module.struct_of(ty)) {
            (Form::Json, _) => self.json.chain(node, &mut self.keywords),
            (Form::Metadata, _) if !says_more_than_types(node) => TokenStream::new(),
            _ if self.module.is_opaque(ty) || (origin != Origin::Own && !self.can_answer(ty, node)) => {
                as_json(&self.json.chain(node, &mut self.keywords))
            }
            (_, Some(body)) if origin == Origin::Own && body.has_checks => quote!(.nested()),
            (_, Some(_)) if origin == Origin::Own => TokenStream::new(),
            (_, Some(body)) => {
                let statements = self.structure(ty, body, node, origin, &quote!(it));
                if statements.is_empty() {
                    statements
                } else if origin == Origin::Added {
                    let name = types::of(self.module, ty);
                    let checks = quote!((it: &#name, at: check::At<'_>) { #statements });
                    let checks = self.added.walk(&name.to_string(), "checks", node, &checks);
                    quote!(.within(#checks))
                } else {
                    quote!(.within(|it, at| { #statements }))
                }
            }
            (form, None) => {
                let allowed = if origin == Origin::Own && matches!(form, Form::Named(_)) {
                    quote!(.nested())
                } else {
                    keywords::allowed(node)
                };
                let (limits, parts) = (self.keywords.limits(node), self.parts(ty, node, origin));
                let is_implied = origin == Origin::Own && matches!(form, Form::IntOrString) && says_int_or_string(node);
                let combinators = (!is_implied)
                    .then(|| keywords::combinators(node, |branch| self.value(ty, branch, origin.of_branches())));
                quote!(#allowed #limits #parts #combinators)
            }
        }
    }

    fn parts(&mut self, ty: &Ty<'m>, node: NodeRef<'m>, origin: Origin) -> TokenStream {
        match &ty.form {
            Form::List(items) => {
                let each = node.items().map(|node| self.each(items, node, origin));
                let unique = self.unique(items, node);
                quote!(#each #unique)
            }
            Form::Map(values) => {
                let required =
                    node.required.iter().map(|key| quote!(.within(|it, at| at.require(#key, it.contains_key(#key)))));
                let each = node.values().map(|node| self.each(values, node, origin));
                quote!(#(#required)* #each)
            }
            Form::JsonMap => {
                let (embedded, parts) =
                    (node.is_resource.then(|| quote!(.embedded_resource())), self.json.parts(node, &mut self.keywords));
                as_json(&quote!(#embedded #parts))
            }
            _ => TokenStream::new(),
        }
    }

    fn each(&mut self, ty: &Ty<'m>, node: NodeRef<'m>, origin: Origin) -> TokenStream {
        let chain = self.item(ty, if origin == Origin::Own { ty.node } else { node }, origin);
        if chain.is_empty() { chain } else { quote!(.each(|it| it #chain)) }
    }

    fn unique(&self, items: &Ty<'m>, list: NodeRef<'m>) -> TokenStream {
        let keys = &list.list_keys;
        match (list.list_type, key_fields(self.module, items, keys)) {
            (ListType::Atomic, _) => TokenStream::new(),
            (ListType::Set, _) => quote!(.unique()),
            (ListType::Map, Some(key)) => quote!(.unique_by(&[#(#keys),*], |it| #key)),
            (ListType::Map, None) => as_json(&quote!(.unique_items(&[#(#keys),*]))),
        }
    }

    /// Whether a value of type `ty` can be checked against `node` without converting it to JSON.
    fn can_answer(&self, ty: &Ty<'m>, node: NodeRef<'m>) -> bool {
        let body = self.module.struct_of(ty);
        !node.is_reference
            && (node.json_type == JsonType::Any || node.json_type == ty.node.json_type)
            && node.additional != Additional::Forbidden
            && (node.checked_format.is_none() || matches!(ty.form, Form::String))
            && node.properties.keys().all(|name| body.is_some_and(|body| body.field(name).is_some()))
            && (node.values().is_none() || matches!(ty.form, Form::Map(_)))
    }
}

fn access(field: &Field<'_>, this: &TokenStream) -> TokenStream {
    let (accessor, wire_name, name) = (accessor(field), &field.wire_name, field.ident());
    quote!(at.#accessor(#wire_name, &#this.#name))
}

fn as_json(chain: &TokenStream) -> TokenStream {
    if chain.is_empty() { TokenStream::new() } else { quote!(.as_json(|it| it #chain)) }
}

/// Whether an optional field is set.
fn is_present(field: &Field<'_>, this: &TokenStream) -> TokenStream {
    let name = field.ident();
    if field.ty.nullable { quote!(!#this.#name.is_absent()) } else { quote!(#this.#name.is_some()) }
}

fn require(body: &Struct<'_>, name: &str, this: &TokenStream) -> Option<TokenStream> {
    let is_present = match (body.field(name), body.allowed_extra().map(|extra| ident(&extra.name))) {
        (Some(field), _) => field.optional.then(|| is_present(field, this))?,
        (None, Some(extra)) => quote!(#this.#extra.contains_key(#name)),
        (None, None) => return Some(quote!(at.this(#this).as_json(|it| it.required(&[#name]));)),
    };
    Some(quote!(at.require(#name, #is_present);))
}

fn count_properties(body: &Struct<'_>, node: NodeRef<'_>, this: &TokenStream) -> TokenStream {
    let (optional, required): (Vec<_>, Vec<_>) = body.fields.iter().partition(|field| field.optional);
    let (mut least, mut most) = (None, None);
    for keyword in node.keywords.iter() {
        match *keyword {
            Keyword::MinProperties(limit) if limit > required.len() => least = Some(literal::count(limit)),
            Keyword::MaxProperties(limit) if limit < body.fields.len() || body.allowed_extra().is_some() => {
                most = Some(literal::count(limit));
            }
            _ => {}
        }
    }
    if least.is_none() && most.is_none() {
        return TokenStream::new();
    }
    if optional.is_empty() && body.allowed_extra().is_none() {
        let (least, most) = (least.iter(), most.iter());
        return statement(
            &quote!(at.this(#this)),
            &as_json(&quote!(#(.min_properties(#least))* #(.max_properties(#most))*)),
        );
    }
    let present: Vec<_> = optional.iter().map(|field| is_present(field, this)).collect();
    let terms = [
        Some(literal::count(required.len())).filter(|_| !required.is_empty()).map(|count| quote!(#count)),
        (!present.is_empty()).then(|| quote!(check::present(&[#(#present),*]))),
        body.allowed_extra().map(|extra| ident(&extra.name)).map(|extra| quote!(#this.#extra.len())),
    ];
    let (terms, least, most) = (terms.iter().flatten(), least.iter(), most.iter());
    quote!(let count = #(#terms)+*; #(at.min_properties(#least, count);)* #(at.max_properties(#most, count);)*)
}

/// Whether a node's combinators only repeat that the value is an integer or a string.
fn says_int_or_string(node: NodeRef<'_>) -> bool {
    let is_only_type = |id| !node.at(id).has_value_checks();
    let has_both = |ids: &[_]| {
        [JsonType::Integer, JsonType::String].iter().all(|it| ids.iter().any(|&id| node.at(id).json_type == *it))
    };
    let all = &node.combinators;
    all.branches().count() == 2 && all.branches().all(is_only_type) && (has_both(&all.any_of) || has_both(&all.one_of))
}

/// Whether a node has constraints other than types. Decoding has already checked the types in metadata.
fn says_more_than_types(node: NodeRef<'_>) -> bool {
    node.has_value_checks()
        || !node.required.is_empty()
        || node.is_reference
        || node.children().any(|child| says_more_than_types(node.at(child)))
}
