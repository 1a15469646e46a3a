//! Emits the code that runs each CEL rule of a typed value, and compiles each rule to a function.

use std::collections::HashMap;

use keelgen_model::cel::Expression;
use keelgen_model::{Api, Node, NodeRef, Rule};
use keelgen_support::structure::{ListType, Structure};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::added_defaults;
use super::fields::{accessor, key_fields};
use crate::cel;
use crate::ir::{Alias, Extra, Form, Module, Struct, Ty, ident};
use crate::shared::functions::Functions;
use crate::shared::{statement, types};

pub(super) struct Rules<'a, 'm> {
    module: &'a Module<'m>,
    pub functions: Functions,
    /// The functions that run the rules which rules files add to each struct. They go in `validate.rs`.
    pub walks: Functions,
    /// The function for each `$ref` in a JSON value, keyed by its node, its type's node, and whether that type is JSON.
    json_walks: HashMap<(*const Node, *const Node, bool), Ident>,
}

/// A value that is being visited, and the schema node whose rules apply to it.
#[derive(Clone, Copy)]
struct Place<'p, 'm> {
    about: &'p str,
    ty: &'p Ty<'m>,
    node: NodeRef<'m>,
    /// Whether the value's type was generated from this node, so that a named type can run its own rules.
    is_own: bool,
}

impl<'a, 'm> Rules<'a, 'm> {
    pub fn new(module: &'a Module<'m>) -> Self {
        Self { module, functions: Functions::default(), walks: Functions::default(), json_walks: HashMap::new() }
    }

    /// The members of a struct's `Validate` that concern rules.
    pub fn of_struct(&mut self, name: &str, ty: &Ty<'m>, body: &Struct<'m>) -> TokenStream {
        self.members(ty, body.root_of, &quote!(it), |rules, node, is_own| {
            rules.structure(Place { about: name, ty, node, is_own }, body)
        })
    }

    /// Like `of_struct`, for a root type that is not a struct.
    pub fn of_newtype(&mut self, alias: &Alias<'m>) -> TokenStream {
        self.members(&alias.ty, alias.root_of, &quote!(it.0), |rules, node, is_own| {
            statement(
                &quote!(this.others(|it| &it.0)),
                &rules.item(Place { about: &alias.name, ty: &alias.ty, node, is_own }),
            )
        })
    }

    /// The function for a default that a rules file computes.
    pub fn default_function(&mut self, about: &str, expression: &Expression) -> Ident {
        self.functions.expression(about, "default", expression, &cel::of_values(expression, "root"))
    }

    fn members(
        &mut self,
        ty: &Ty<'m>,
        root_of: Option<&'m Api>,
        place: &TokenStream,
        emit: impl Fn(&mut Self, NodeRef<'m>, bool) -> TokenStream,
    ) -> TokenStream {
        let own = emit(self, ty.node, true);
        let mut added = TokenStream::new();
        if let Some(api) = root_of {
            added.extend(added_defaults::check(self.module, api, ty, place));
            for overlay in &api.added.overlays {
                added.extend(emit(self, api.schema.get(overlay.root), false));
            }
        }
        let own = (!own.is_empty())
            .then(|| quote!(fn check_rules(this: check::Pair<'_, Self>) { #own } const HAS_RULES: bool = true;));
        let added = (!added.is_empty()).then(|| quote!(fn check_added_rules(this: check::Pair<'_, Self>) { #added }));
        quote!(#added #own)
    }

    /// The statements that run the rules at and below a struct, which is `this`.
    fn structure(&mut self, place: Place<'_, 'm>, body: &Struct<'m>) -> TokenStream {
        let mut statements = TokenStream::new();
        for rule in &place.node.rules {
            statements.extend(statement(&quote!(this), &self.rule(rule, place, false)));
        }
        for field in &body.fields {
            let Some(node) = place.node.property(&field.wire_name) else { continue };
            let (accessor, wire_name, name) = (accessor(field), &field.wire_name, field.ident());
            let chain =
                self.value(Place { about: &format!("{} {wire_name}", place.about), ty: &field.ty, node, ..place });
            let or_null = (field.ty.nullable && !field.optional).then(|| quote!(.or_null()));
            let unboxed = field.boxed.then(|| quote!(.unboxed()));
            statements.extend(statement(&quote!(this.#accessor(#wire_name, |it| &it.#name) #or_null #unboxed), &chain));
        }
        if let Some(Extra { name, values: Some(ty), .. }) = &body.extra
            && let Some(node) = place.node.values().filter(|node| node.has_rules)
        {
            let (name, chain) = (ident(name), self.item(Place { ty, node, ..place }));
            statements.extend(quote!(this.others(|it| &it.#name).each(|it| it #chain);));
        }
        statements
    }

    fn item(&mut self, place: Place<'_, 'm>) -> TokenStream {
        let chain = self.value(place);
        if place.ty.nullable && !chain.is_empty() { quote!(.or_null() #chain) } else { chain }
    }

    /// The chain that runs the rules at and below a value.
    fn value(&mut self, place: Place<'_, 'm>) -> TokenStream {
        let Place { ty, node, .. } = place;
        let keys = &ty.node.list_keys;
        let has_odd_keys = matches!(&ty.form, Form::List(items) if ty.node.list_type == ListType::Map && key_fields(self.module, items, keys).is_none());
        match self.module.struct_of(ty) {
            _ if !node.has_rules => TokenStream::new(),
            _ if self.module.is_opaque(ty)
                || has_odd_keys
                || (matches!(ty.form, Form::Json) && node.children().next().is_some()) =>
            {
                let chain = self.json(place);
                quote!(.as_json(|it| it #chain))
            }
            Some(_) if place.is_own => quote!(.nested()),
            Some(body) => {
                let name = types::of(self.module, ty);
                let about = &name.to_string();
                let statements = self.structure(Place { about, ..place }, body);
                let walk = quote!((this: check::Pair<'_, #name>) { #statements });
                let walk = self.walks.walk(about, "rules", node, &walk);
                quote!(.within(#walk))
            }
            None => {
                let mut chain: TokenStream = node.rules.iter().map(|rule| self.rule(rule, place, false)).collect();
                if let (Form::List(inner) | Form::Map(inner), Some(node)) =
                    (&ty.form, node.items().or(node.values()).filter(|it| it.has_rules))
                {
                    let rules = self.item(Place { ty: inner, node, ..place });
                    chain.extend(
                        match key_fields(self.module, inner, keys).filter(|_| ty.node.list_type == ListType::Map) {
                            Some(key) => quote!(.each_by(|it| #key, |it| it #rules)),
                            None => quote!(.each(|it| it #rules)),
                        },
                    );
                }
                chain
            }
        }
    }

    /// Like `value`, for a value in its JSON form. A `$ref` becomes a function, because it may be recursive.
    fn json(&mut self, place: Place<'_, 'm>) -> TokenStream {
        let Place { ty, node, .. } = place;
        if !node.is_reference {
            return self.json_chain(place);
        }
        let key = (std::ptr::from_ref(node.node()), std::ptr::from_ref(ty.node.node()), matches!(ty.form, Form::Json));
        if let Some(name) = self.json_walks.get(&key) {
            return quote!(.within(#name));
        }
        let name = self.walks.reserve(place.about, "rules", node);
        self.json_walks.insert(key, name.clone());
        let body = statement(&quote!(this), &self.json_chain(place));
        self.walks.items.push(quote!(fn #name(this: check::Pair<'_, json::Value>) { #body }));
        quote!(.within(#name))
    }

    fn json_chain(&mut self, place: Place<'_, 'm>) -> TokenStream {
        let Place { ty, node, .. } = place;
        let mut chain: TokenStream = node.rules.iter().map(|rule| self.rule(rule, place, true)).collect();
        let body = self.module.def_of(ty).and_then(|def| def.as_struct());
        let mut below = |known: Option<&Ty<'m>>, node: NodeRef<'m>| {
            self.json(Place { ty: known.unwrap_or(&Ty::new(Form::Json, node)), node, ..place })
        };
        for (name, node) in node.properties().filter(|(_, node)| node.has_rules) {
            let rules = below(body.and_then(|body| body.field(name)).map(|field| &field.ty), node);
            chain.extend(quote!(.property(#name, |it| it #rules)));
        }
        let inner = match &ty.form {
            Form::List(inner) | Form::Map(inner) => Some(&**inner),
            _ => body.and_then(|it| it.extra.as_ref()?.values.as_ref()),
        };
        if let Some(values) = node.values().filter(|node| node.has_rules) {
            let (declared, rules) = (ty.node.properties.keys(), below(inner, values));
            chain.extend(quote!(.values(&[#(#declared),*], |it| it #rules)));
        }
        if let Some(items) = node.items().filter(|node| node.has_rules) {
            let (keys, rules) = (&ty.node.list_keys, below(inner, items));
            chain.extend(quote!(.items(&[#(#keys),*], |it| it #rules)));
        }
        chain
    }

    fn rule(&mut self, rule: &Rule, place: Place<'_, 'm>, is_json: bool) -> TokenStream {
        self.functions.rule(place.about, rule, |expression, expect| {
            cel::rule(self.module, expression, place.ty, is_json, rule.optional_old_self, expect)
        })
    }
}
