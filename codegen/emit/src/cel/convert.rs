//! Converts generated types to scalars and strings, and any type to a `cel::Value`.

use proc_macro2::TokenStream;
use quote::quote;

use super::code::{Code, Failure, Repr};
use super::compiler::Compiler;
use super::shape;
use crate::ir::{Body, Form, Struct, Ty};
use crate::shared::shapes;

impl<'a, 'm> Compiler<'a, 'm> {
    /// Reads a value from the document, converting a number to its CEL type and parsing a string that has a format.
    pub fn read(&self, code: Code<'m>) -> Code<'m> {
        if let Some(typed) = code.protobuf() {
            return self.read_protobuf(code, typed);
        }
        let Some(ty) = code.ty() else { return code };
        let copied = |repr| {
            if matches!(code.repr, Repr::Ref(_)) {
                code.prefixed(quote!(*), repr)
            } else {
                code.clone().with_repr(repr)
            }
        };
        match ty.form {
            _ if !reads_cleanly(ty) => self.any_value(code).failing(Failure::Recoverable),
            _ if ty.nullable => code,
            Form::Bool => copied(Repr::Bool),
            Form::I64 => copied(Repr::Int),
            Form::F64 => copied(Repr::Double),
            Form::I32 => copied(Repr::Int).passed_to(quote!(i64::from), Repr::Int),
            _ => code,
        }
    }

    pub fn struct_of(&self, ty: &Ty<'m>) -> Option<&'a Struct<'m>> {
        self.module?.struct_of(ty).filter(|_| !ty.nullable)
    }

    pub fn is_enum(&self, ty: &Ty<'m>) -> bool {
        let def = self.module.and_then(|module| module.def_of(ty));
        def.is_some_and(|def| def.replacement.is_none() && matches!(def.body, Body::Enum(_)))
    }

    pub fn is_text(&self, ty: &Ty<'m>) -> bool {
        !ty.nullable && parsed_format(ty).is_none() && (matches!(ty.form, Form::String) || self.is_enum(ty))
    }

    /// The value as a type that has the methods of `str` and can be borrowed as a `&str`.
    pub fn text(&self, code: &Code<'m>) -> Option<Code<'m>> {
        match &code.repr {
            Repr::Str | Repr::String => Some(code.clone()),
            Repr::Place(ty) | Repr::Ref(ty) if self.is_text(ty) => {
                Some(if self.is_enum(ty) { code.then(quote!(as_str()), Repr::Str) } else { code.clone() })
            }
            _ => None,
        }
    }

    /// Exactly a `&str`.
    pub fn str(&self, code: &Code<'m>) -> Option<Code<'m>> {
        self.text(code)
            .map(|text| if matches!(text.repr, Repr::Str) { text } else { text.then(quote!(as_str()), Repr::Str) })
    }

    /// A `&str` that outlives the expression.
    pub fn lasting_text(&self, code: &Code<'m>) -> Option<Code<'m>> {
        self.str(code).filter(|_| !matches!(code.repr, Repr::String))
    }

    pub fn owned_text(&self, code: &Code<'m>) -> Option<Code<'m>> {
        self.text(code).map(|text| {
            if matches!(text.repr, Repr::String) { text } else { text.then(quote!(to_owned()), Repr::String) }
        })
    }

    pub fn owned_value(&self, code: Code<'m>) -> Code<'m> {
        let value = self.any_value(code);
        if matches!(value.repr, Repr::ValueRef) { value.then(quote!(clone()), Repr::Value) } else { value }
    }

    /// A `cel::Value`, or a reference to one.
    pub fn any_value(&self, code: Code<'m>) -> Code<'m> {
        match &code.repr {
            Repr::Value | Repr::ValueRef => code,
            Repr::Bool => code.passed_to(quote!(cel::Value::Bool), Repr::Value),
            Repr::Int => code.passed_to(quote!(cel::Value::Int), Repr::Value),
            Repr::Double => code.passed_to(quote!(cel::Value::Double), Repr::Value),
            Repr::Uint => code.passed_to(quote!(cel::Value::Uint), Repr::Value),
            Repr::Bytes => code.passed_to(quote!(cel::Value::bytes), Repr::Value),
            Repr::Duration => code.passed_to(quote!(cel::Value::Duration), Repr::Value),
            Repr::Timestamp => code.passed_to(quote!(cel::Value::Timestamp), Repr::Value),
            &Repr::Protobuf(typed) => self.protobuf_value(code, typed),
            Repr::Str | Repr::String => code.passed_to(quote!(cel::Value::from), Repr::Value),
            Repr::Place(ty) | Repr::Ref(ty) => match (self.str(&code), &ty.form, parsed_format(ty)) {
                (Some(text), ..) => self.any_value(text),
                (_, Form::IntOrString, _) if !ty.nullable => {
                    code.borrowed().passed_to(quote!(cel::Value::from), Repr::Value)
                }
                (_, Form::String, Some(format)) if !ty.nullable => {
                    let text = code.borrowed();
                    Code::fallible(quote!(cel::Value::formatted(#text, Some(#format))), Repr::Value).after([&code])
                }
                _ => self.view(&code),
            },
            Repr::Option(_) => self.view(&code),
            Repr::Vec(item) => match &**item {
                Repr::Ref(ty) => self.viewed_by(quote!(cel::view_list), &code, ty),
                &Repr::Protobuf(typed) => self.protobuf_list(&code.then(quote!(into_iter()), Repr::Value), typed),
                // Without the annotation, Rust would infer `i32` for a literal.
                Repr::Int => code.passed_to(quote!(cel::Value::list::<i64>), Repr::Value),
                _ => code.passed_to(quote!(cel::Value::list), Repr::Value),
            },
        }
    }

    /// A generated type, or an `Option` of one, as a `cel::Value` made from its JSON form.
    pub fn view(&self, code: &Code<'m>) -> Code<'m> {
        match &code.repr {
            Repr::Place(ty) | Repr::Ref(ty) => self.viewed_by(quote!(cel::view), code, ty),
            Repr::Option(ty) => self.viewed_by(quote!(cel::view_optional), code, ty),
            _ => code.clone(),
        }
    }

    fn viewed_by(&self, function: TokenStream, code: &Code<'m>, ty: &Ty<'m>) -> Code<'m> {
        let (typed, shape) = (code.borrowed(), self.module.map(|module| self.shapes.name_of(shape::of(module, ty))));
        let failure = if reads_cleanly(ty) { Failure::Fatal } else { Failure::Recoverable };
        Code::tried(quote!(#function(budget, #typed, &#shape)), Repr::Value, failure).after([code])
    }
}

/// Whether converting the type to CEL can't fail. A formatted string may not parse, and JSON may have any type.
pub(super) fn reads_cleanly(ty: &Ty<'_>) -> bool {
    parsed_format(ty).is_none() && !matches!(ty.form, Form::Json)
}

/// The string's format, if CEL parses that format into another type.
fn parsed_format(ty: &Ty<'_>) -> Option<TokenStream> {
    shapes::parsed_format(ty.node).filter(|_| matches!(ty.form, Form::String | Form::Named(_)))
}

pub(super) fn list_item<'t, 'm>(ty: &'t Ty<'m>) -> Option<&'t Ty<'m>> {
    if let (Form::List(item), false) = (&ty.form, ty.nullable) { Some(item) } else { None }
}

pub(super) fn map_value<'t, 'm>(ty: &'t Ty<'m>) -> Option<&'t Ty<'m>> {
    if let (Form::Map(value), false) = (&ty.form, ty.nullable) { Some(value) } else { None }
}
