//! Numbers and JSON values as Rust expressions.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use serde_json::Value;

pub(crate) fn count(count: usize) -> Literal {
    Literal::usize_unsuffixed(count)
}

pub(crate) fn float(float: f64) -> TokenStream {
    use std::f64::consts::*;
    let constants = [
        E,
        FRAC_1_PI,
        FRAC_1_SQRT_2,
        FRAC_2_PI,
        FRAC_2_SQRT_PI,
        FRAC_PI_2,
        FRAC_PI_3,
        FRAC_PI_4,
        FRAC_PI_6,
        FRAC_PI_8,
        LN_2,
        LN_10,
        LOG2_10,
        LOG2_E,
        LOG10_2,
        LOG10_E,
        PI,
        SQRT_2,
        TAU,
    ];
    // Clippy rejects a literal such as 3.14 as an approximate constant, but the schema means exactly that number.
    let is_near = |constant: &f64| (float.abs() - constant).abs() < 0.01;
    if !float.is_finite() || (constants.iter().any(is_near) && float.abs().to_string().len() > 3) {
        let bits = Literal::u64_unsuffixed(float.to_bits());
        return quote!(f64::from_bits(#bits));
    }
    format!("{float:?}").parse().unwrap_or_default()
}

/// An expression of type `json::Value`.
pub(crate) fn json(value: &Value) -> TokenStream {
    let tokens = json_tokens(value);
    match value {
        Value::Null => quote!(json::Value::Null),
        Value::Object(_) | Value::Array(_) => quote!(json::json!(#tokens)),
        _ => quote!(json::Value::from(#tokens)),
    }
}

pub(crate) fn json_tokens(value: &Value) -> TokenStream {
    match value {
        Value::Null => quote!(null),
        Value::Bool(flag) => quote!(#flag),
        Value::String(text) => quote!(#text),
        Value::Number(number) => match number.as_i64() {
            Some(int) if i32::try_from(int).is_ok() => integer(value),
            Some(int) => quote!(#int),
            None => float(number.as_f64().unwrap_or_default()),
        },
        Value::Array(items) => {
            let items = items.iter().map(json_tokens);
            quote!([#(#items),*])
        }
        Value::Object(members) => {
            let (keys, values) = (members.keys(), members.values().map(json_tokens));
            quote!({ #(#keys: #values),* })
        }
    }
}

/// The members of an `enum`, as a slice of one Rust type.
pub(crate) fn members(members: &[Value]) -> TokenStream {
    let is_small = |member: &Value| member.as_i64().is_some_and(|int| i32::try_from(int).is_ok());
    let kinds: [&dyn Fn(&Value) -> bool; 4] = [&Value::is_string, &Value::is_boolean, &Value::is_f64, &is_small];
    let emit = if kinds.iter().any(|is_kind| members.iter().all(is_kind)) { json_tokens } else { json };
    let members = members.iter().map(emit);
    quote!(&[#(#members),*])
}

pub(crate) fn integer(value: &Value) -> TokenStream {
    let int = Literal::i64_unsuffixed(value.as_i64().unwrap_or_else(|| value.as_f64().unwrap_or_default() as i64));
    quote!(#int)
}
