//! The statements with which `apply_defaults` fills in the defaults of rules files, and `validate` checks them.

use keelgen_model::{AddedDefault, Api, DefaultValue};
use keelgen_support::admission;
use proc_macro2::TokenStream;
use quote::quote;
use serde_json::Value;

use super::values;
use crate::ir::{Field, Form, Module, Ty};
use crate::shared::Defaulting;

/// Emits the defaults for the document at `place`. Order matters, so if one default needs JSON, all of them use it.
pub(super) fn fill<'m>(module: &Module<'m>, api: &Api, root: &Ty<'m>, place: &TokenStream, code: &mut Defaulting) {
    let typed = |default: &AddedDefault| Way { module, default }.follow(&default.parent.0, root, place.clone(), None);
    let statements = api.added.defaults.iter().map(typed).collect::<Option<TokenStream>>();
    let test = lacks_any(module, api.added.defaults.iter(), root, place);
    if test.as_ref().is_none_or(|test| !test.is_empty()) {
        code.push(statements.unwrap_or_else(|| quote!(admission::apply_added_defaults(self);)), test);
    }
}

/// Emits the statement of `validate` that reports failing computed defaults. `place` is the document in terms of `it`.
pub(super) fn check<'m>(module: &Module<'m>, api: &Api, root: &Ty<'m>, place: &TokenStream) -> Option<TokenStream> {
    let computed = api.added.defaults.iter().filter(|default| matches!(default.value, DefaultValue::Computed(_)));
    let lacks_one = match lacks_any(module, computed, root, place) {
        Some(test) if test.is_empty() => return None,
        Some(test) => quote!(|it| #test),
        None => quote!(|_| true),
    };
    Some(quote!(admission::check_added_defaults(this, #lacks_one);))
}

/// Emits a test for whether the field of any of `defaults` is absent: empty if none ever is, `None` if it needs JSON.
fn lacks_any<'a, 'm>(
    module: &Module<'m>,
    defaults: impl Iterator<Item = &'a AddedDefault>,
    root: &Ty<'m>,
    place: &TokenStream,
) -> Option<TokenStream> {
    let tests = defaults.map(|default| Way { module, default }.lacks(&default.parent.0, root, place));
    let mut tests = tests.collect::<Option<Vec<_>>>()?;
    tests.retain(|test| !test.is_empty());
    Some(quote!(#(#tests)||*))
}

/// Follows the path from the root to the field that one default sets.
struct Way<'a, 'm> {
    module: &'a Module<'m>,
    default: &'a AddedDefault,
}

impl<'m> Way<'_, 'm> {
    /// Follows `steps` from the value at `place`. If `option` is given, `it` in `place` refers to its content.
    fn follow(
        &self,
        steps: &[Option<String>],
        ty: &Ty<'m>,
        place: TokenStream,
        option: Option<TokenStream>,
    ) -> Option<TokenStream> {
        let field = |name: &str| self.module.struct_of(ty)?.field(name);
        match (steps.split_first(), &ty.form) {
            (None, _) => self.set(field(&self.default.name)?, &place, option),
            (Some((Some(name), rest)), _) => {
                let (field, name) = field(name).map(|field| (field, field.ident()))?;
                if !(field.optional || field.ty.nullable) {
                    return self.follow(rest, &field.ty, quote!(#place.#name), option);
                }
                let inner = quote!(#place.#name.as_mut());
                let option = option.map_or(inner.clone(), |outer| quote!(#outer.and_then(|it| #inner)));
                self.follow(rest, &field.ty, quote!(it), Some(option))
            }
            (Some((None, rest)), Form::List(inner) | Form::Map(inner)) if !inner.nullable => {
                let each = if matches!(ty.form, Form::List(_)) { quote!(iter_mut) } else { quote!(values_mut) };
                let body = self.follow(rest, inner, quote!(it), None)?;
                Some(match option {
                    _ if body.is_empty() => body,
                    Some(option) => quote!(if let Some(it) = #option { for it in #place.#each() { #body } }),
                    None => quote!(for it in #place.#each() { #body }),
                })
            }
            _ => None,
        }
    }

    /// Emits a test for whether the field is absent anywhere in `place`: empty if it never is, `None` if it needs JSON.
    fn lacks(&self, steps: &[Option<String>], ty: &Ty<'m>, place: &TokenStream) -> Option<TokenStream> {
        let field = |name: &str| self.module.struct_of(ty)?.field(name).map(|field| (field, field.ident()));
        let (start, inner, rest) = match (steps.split_first(), &ty.form) {
            (None, _) => {
                let (field, name) = field(&self.default.name)?;
                let is_absent = if field.ty.nullable { quote!(is_absent) } else { quote!(is_none) };
                return Some(if field.optional { quote!(#place.#name.#is_absent()) } else { quote!() });
            }
            (Some((Some(name), rest)), _) => {
                let (field, name) = field(name)?;
                if !(field.optional || field.ty.nullable) {
                    return self.lacks(rest, &field.ty, &quote!(#place.#name));
                }
                (quote!(#place.#name.as_ref().is_some_and), &field.ty, rest)
            }
            (Some((None, rest)), Form::List(inner)) if !inner.nullable => (quote!(#place.iter().any), &**inner, rest),
            (Some((None, rest)), Form::Map(inner)) if !inner.nullable => (quote!(#place.values().any), &**inner, rest),
            _ => return None,
        };
        let test = self.lacks(rest, inner, &quote!(it))?;
        Some(if test.is_empty() { test } else { quote!(#start(|it| #test)) })
    }

    fn set(&self, field: &Field<'m>, place: &TokenStream, option: Option<TokenStream>) -> Option<TokenStream> {
        if !field.optional {
            return Some(TokenStream::new());
        }
        let DefaultValue::Constant(value) = &self.default.value else { return None };
        let mut value = value.clone();
        admission::apply_defaults(field.ty.node, &mut value);
        let value = self.is_whole(&field.ty, &value).then(|| values::of_field(self.module, field, &value))?;
        let name = field.ident();
        let (is_absent, value) = if field.ty.nullable {
            (quote!(is_absent), quote!(Nullable::Value(#value)))
        } else {
            (quote!(is_none), quote!(Some(#value)))
        };
        let is_absent = quote!(#place.#name.#is_absent());
        let condition =
            option.map_or(is_absent.clone(), |option| quote!(let Some(it) = #option.filter(|it| #is_absent)));
        Some(quote!(if #condition { #place.#name = #value; }))
    }

    /// Whether the Rust type can represent `value` exactly. A required field may be missing until a later default.
    fn is_whole(&self, ty: &Ty<'m>, value: &Value) -> bool {
        match (&ty.form, self.module.struct_of(ty), value) {
            (_, _, Value::Null) => false,
            (_, Some(body), _) => {
                let is_whole = |field: &Field<'m>| {
                    value.get(&field.wire_name).map_or(field.optional, |value| self.is_whole(&field.ty, value))
                };
                body.allowed_extra().is_none() && body.fields.iter().all(is_whole)
            }
            (Form::List(item), _, Value::Array(items)) => items.iter().all(|it| self.is_whole(item, it)),
            (Form::Map(inner), _, Value::Object(members)) => members.values().all(|it| self.is_whole(inner, it)),
            _ => !self.module.is_opaque(ty),
        }
    }
}
