//! The constants in a rule.

use keelgen_model::cel::Expr;
use keelgen_support::cel::{Timestamp, Value};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::code::{Binding, Code, Repr};
use crate::shared::literal;

pub(super) fn constant<'m>(value: &Value) -> Code<'m> {
    let number =
        |tokens, is_negative, repr| Code::new(tokens, repr, if is_negative { Binding::Prefix } else { Binding::Atom });
    match value {
        Value::Bool(value) => Code::atom(quote!(#value), Repr::Bool),
        Value::Int(value) => number(int(*value), *value < 0, Repr::Int),
        Value::Double(value) => number(literal::float(*value), value.is_sign_negative(), Repr::Double),
        Value::String(text) => {
            let text = &**text;
            Code::atom(quote!(#text), Repr::Str)
        }
        Value::Uint(value) => {
            let literal = if i32::try_from(*value).is_ok() { Literal::u64_unsuffixed } else { Literal::u64_suffixed };
            Code::atom(literal(*value).into_token_stream(), Repr::Uint)
        }
        Value::Bytes(bytes) => {
            let bytes = Literal::byte_string(bytes);
            Code::atom(quote!(#bytes.as_slice()), Repr::Bytes)
        }
        Value::Duration(nanoseconds) => number(int(*nanoseconds), *nanoseconds < 0, Repr::Duration),
        Value::Timestamp(Timestamp { seconds, nanoseconds, offset }) => {
            let parts = [*seconds, i64::from(*nanoseconds), i64::from(*offset)].map(int);
            Code::atom(quote!(cel::Timestamp::new(#(#parts),*)), Repr::Timestamp)
        }
        other => Code::atom(constant_value(other), Repr::Value),
    }
}

/// Emits a `cel::Value`. The type checker folds no call that gives a library's type or an optional.
fn constant_value(value: &Value) -> TokenStream {
    let construction = match value {
        Value::Bool(_) => call(quote!(Bool), constant(value)),
        Value::Int(_) => call(quote!(Int), constant(value)),
        Value::Double(_) => call(quote!(Double), constant(value)),
        Value::String(_) => call(quote!(from), constant(value)),
        Value::Uint(_) => call(quote!(Uint), constant(value)),
        Value::Bytes(_) => call(quote!(bytes), constant(value)),
        Value::Duration(_) => call(quote!(Duration), constant(value)),
        Value::Timestamp(_) => call(quote!(Timestamp), constant(value)),
        Value::Type(name) => quote!(Type(#name)),
        Value::List(list) if list.items().is_empty() => quote!(list::<cel::Value>([])),
        Value::List(list) => {
            let items = list.items().iter().map(constant_value);
            quote!(list([#(#items),*]))
        }
        Value::Map(map) => {
            let (keys, values): (Vec<_>, Vec<_>) =
                map.entries().iter().map(|(key, value)| (constant_value(key), constant_value(value))).unzip();
            quote!(map([#((#keys, #values)),*]))
        }
        _ => quote!(Null),
    };
    quote!(cel::Value::#construction)
}

fn call(function: TokenStream, argument: impl ToTokens) -> TokenStream {
    quote!(#function(#argument))
}

/// Adds a suffix if the number does not fit `i32`, which Rust would otherwise infer.
fn int(number: i64) -> TokenStream {
    let literal =
        if i32::try_from(number).is_ok() { Literal::i64_unsuffixed(number) } else { Literal::i64_suffixed(number) };
    quote!(#literal)
}

/// The value of a constant `int`, or of a `uint` that fits one.
pub(super) fn whole_number(expr: &Expr) -> Option<i64> {
    match *expr.constant()? {
        Value::Int(number) => Some(number),
        Value::Uint(number) => number.try_into().ok(),
        _ => None,
    }
}
