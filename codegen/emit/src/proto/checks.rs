//! `Validate` for each message: one statement for each field that has anything to check.

use std::collections::BTreeSet;

use keelgen_model::{Api, NodeRef};
use keelgen_support::proto::{Count, Kind};
use keelgen_support::structure::{JsonType, ListType, Structure};
use proc_macro2::TokenStream;
use quote::quote;

use super::protovalidate;
use super::rules::Rules;
use crate::messages::names;
use crate::messages::typed::{Member, Messages, Typed};
use crate::shared::json_checks::JsonChecks;
use crate::shared::keywords::{self, KeywordChecks};
use crate::shared::statement;

/// The items of validate.rs.
pub(super) fn items<'m>(
    messages: &'m Messages<'m>,
    rules: &mut Rules<'m>,
    options: &protovalidate::Functions<'m>,
) -> Vec<TokenStream> {
    let defaulted =
        messages.holding(|name, _| messages.additions(name).is_some_and(|api| !api.added.defaults.is_empty()));
    let adds_keywords = |api: &Api| api.added.overlays.iter().any(|it| has_keywords(api.schema.get(it.root)));
    let checked = messages.holding(|name, fields| {
        fields.iter().any(|field| field.is_required) || messages.additions(name).is_some_and(adds_keywords)
    });
    let mut checks = Checks { checked, keywords: KeywordChecks::default(), json: JsonChecks::default(), owner: "" };
    let (mut items, mut plain) = (Vec::new(), TokenStream::new());
    for (name, message) in messages.all() {
        checks.owner = names::short(name);
        let (own, rules) =
            (checks.message(message, messages.additions(name)), rules.message(message, messages.additions(name)));
        let own = (!own.is_empty()).then(|| quote!(fn check(&self, at: check::At<'_>) { #own }));
        let rules = (!rules.is_empty()).then(|| quote!(fn check_rules(this: check::Pair<'_, Self>) { #rules }));
        let options = options.0.get(name).map(|function| {
            let order = defaulted.contains(name).then(|| {
                quote!(
                    const OPTIONS_SEE_DEFAULTS: bool = true;
                )
            });
            quote!(#order fn check_options(&self, at: check::At<'_>) { protovalidate::#function(self, at); })
        });
        let path = message.rust();
        if own.is_none() && rules.is_none() && options.is_none() {
            plain.extend(quote!(impl Validate for #path {}));
        } else {
            items.push(quote! {
                impl Validate for #path {
                    fn validate(&self) -> Result<(), Report> { proto::validate(self) }
                    #options
                    #own
                    #rules
                }
            });
        }
    }
    items.extend(checks.json.functions(&mut checks.keywords));
    [checks.keywords.statics].into_iter().chain(items).chain([plain]).collect()
}

struct Checks<'m> {
    /// The messages that have a `check`.
    checked: BTreeSet<&'m str>,
    keywords: KeywordChecks,
    json: JsonChecks<'m>,
    /// The name of the current message, without its package.
    owner: &'m str,
}

impl<'m> Checks<'m> {
    fn message(&mut self, message: Typed<'m>, api: Option<&'m Api>) -> TokenStream {
        let this = quote!(self);
        let required = message.members().filter(|member| member.field.is_required);
        let mut statements: TokenStream = required.map(|member| require(&member, &this)).collect();
        for (overlay, api) in api.into_iter().flat_map(|api| api.added.overlays.iter().map(move |it| (it, api))) {
            let node = api.schema.get(overlay.root);
            self.owner.clone_into(&mut self.keywords.about);
            if overlay.warns || has_own_keywords(node) {
                let warning = overlay.warns.then(|| quote!(.warning()));
                statements.extend(statement(&quote!(at #warning .this(self)), &self.value(message, node)));
            } else {
                statements.extend(self.fields(message, node, &this));
            }
        }
        statements.extend(message.nested_calls(&self.checked, |member| access(member, &this)));
        statements
    }

    /// The statements that check the fields of the struct `this` against `node`. `at` tracks the field path.
    fn fields(&mut self, message: Typed<'m>, node: NodeRef<'m>, this: &TokenStream) -> TokenStream {
        let required = node.required.iter().filter_map(|name| message.member(name));
        let mut statements: TokenStream = required.map(|member| require(&member, this)).collect();
        for (member, node) in node.properties().filter_map(|(name, node)| Some((message.member(name)?, node))) {
            self.keywords.about = format!("{} {}", self.owner, member.field.name);
            statements.extend(statement(&access(&member, this), &self.value(member.typed, node)));
        }
        statements
    }

    /// The call chain that checks a value against `node`, in the same order as `keelgen-admit`.
    fn value(&mut self, typed: Typed<'m>, node: NodeRef<'m>) -> TokenStream {
        let is_container = typed.element().is_some() || typed.message().is_some();
        let can_answer = match node.json_type {
            JsonType::Any => is_container || typed.has_plain_values(),
            _ => !is_container && matches!(typed.kind, Kind::Int32 | Kind::Int64 | Kind::Uint32),
        };
        if !has_keywords(node) {
            return TokenStream::new();
        } else if !can_answer {
            return viewed(typed, self.json.chain(node, &mut self.keywords));
        }
        let (allowed, limits) = (keywords::allowed(node), self.keywords.limits(node));
        let is_counted = matches!(typed.count, Count::Repeated | Count::Map(Kind::String))
            && !typed.kind.message().is_some_and(names::is_well_known);
        let own = if !is_container || (is_counted && allowed.is_empty()) {
            quote!(#allowed #limits)
        } else {
            viewed(typed, quote!(#allowed #limits))
        };
        let parts = self.parts(typed, node);
        let combinators = viewed(typed, keywords::combinators(node, |it| self.json.chain(it, &mut self.keywords)));
        quote!(#own #parts #combinators)
    }

    fn parts(&mut self, typed: Typed<'m>, node: NodeRef<'m>) -> TokenStream {
        let Some(element) = typed.element() else {
            let statements = self.fields(typed, node, &quote!(it));
            return if statements.is_empty() { statements } else { quote!(.within(|it, at| { #statements })) };
        };
        let (required, method) = (&node.required, typed.each());
        let required = (!required.is_empty()).then(|| viewed(typed, quote!(.required(&[#(#required),*]))));
        let each = node.items().or(node.values()).map(|node| self.value(element, node)).filter(|it| !it.is_empty());
        let (each, keys) = (each.iter(), node.list_keys.iter().filter(|_| node.list_type == ListType::Map));
        let unique = match node.list_type {
            ListType::Atomic => TokenStream::new(),
            ListType::Set if typed.count == Count::Repeated && typed.has_plain_values() => quote!(.unique()),
            _ => viewed(typed, quote!(.unique_items(&[#(#keys),*]))),
        };
        quote!(#required #(.#method(|it| it #each))* #unique)
    }
}

fn viewed(typed: Typed<'_>, chain: TokenStream) -> TokenStream {
    let kind = typed.kind_tokens();
    if chain.is_empty() { chain } else { quote!(.viewed(&REGISTRY, #kind, |it| it #chain)) }
}

fn access(member: &Member<'_>, this: &TokenStream) -> TokenStream {
    let ((method, value), name) = (member.accessor(this), member.field.name);
    quote!(at.#method(#name, #value))
}

fn require(member: &Member<'_>, this: &TokenStream) -> TokenStream {
    let ([is_set, _], name) = (member.tests(this), member.field.name);
    quote!(at.require(#name, #is_set);)
}

/// Whether an overlay has more than CEL rules.
fn has_keywords(node: NodeRef<'_>) -> bool {
    has_own_keywords(node) || !node.required.is_empty() || node.children().any(|child| has_keywords(node.at(child)))
}

/// Whether it has a keyword about the value as a whole.
fn has_own_keywords(node: NodeRef<'_>) -> bool {
    node.has_value_checks() || node.list_type != ListType::Atomic
}
