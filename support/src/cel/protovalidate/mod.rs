//! The functions that protovalidate adds to CEL, on values of any type. Generated code calls those of [`text`] directly.

mod interpolate;
pub mod text;
mod uri;

use std::collections::BTreeSet;

pub use interpolate::format;

use super::map::Key;
use super::{Budget, Error, Result, Value};

macro_rules! on_values {
    ($($name:ident($($parameter:ident: $variant:ident),*);)*) => {$(
        #[doc = concat!("[`text::", stringify!($name), "`], for values of any type.")]
        pub fn $name(budget: &Budget, text: &Value $(, $parameter: &Value)*) -> Result<bool> {
            $(let &Value::$variant($parameter) = $parameter else { return Err(Error::no_overload()) };)*
            let text = text.as_str().ok_or_else(Error::no_overload)?;
            budget.scan(text.len())?;
            Ok(text::$name(text $(, $parameter)*))
        }
    )*};
}

on_values! {
    is_email();
    is_hostname();
    is_host_and_port(needs_port: Bool);
    is_ip();
    is_ip_of(version: Int);
    is_ip_prefix();
    is_ip_prefix_of(version: Int);
    is_ip_prefix_if(is_strict: Bool);
    is_ip_prefix_of_if(version: Int, is_strict: Bool);
    is_uri();
    is_uri_ref();
    is_uuid();
}

/// `number.isNan()`.
pub fn is_nan(number: &Value) -> Result<bool> {
    if let Value::Double(number) = number { Ok(number.is_nan()) } else { Err(Error::no_overload()) }
}

/// `number.isInf()`.
pub fn is_infinite(number: &Value) -> Result<bool> {
    is_infinite_towards(number, &Value::Int(0))
}

/// `number.isInf(sign)`. A sign of zero stands for both.
pub fn is_infinite_towards(number: &Value, sign: &Value) -> Result<bool> {
    let (Value::Double(number), &Value::Int(sign)) = (number, sign) else { return Err(Error::no_overload()) };
    Ok(number.is_infinite() && (sign == 0 || (sign > 0) == (*number > 0.0)))
}

/// `list.unique()`.
pub fn unique(budget: &Budget, list: &Value) -> Result<bool> {
    let items = list.items_for("unique")?;
    budget.allocate(items.len())?;
    // NaN equals nothing.
    let mut comparable = items.iter().filter(|item| !matches!(item, Value::Double(number) if number.is_nan()));
    let mut seen = BTreeSet::new();
    Ok(comparable.all(|item| seen.insert(Key(item.clone()))))
}

/// [`unique`] for a slice.
pub fn are_unique<T: Ord>(items: &[T]) -> bool {
    /// Comparing every pair is quicker than allocating up to about this length.
    const SHORT: usize = 16;
    if items.len() <= SHORT {
        return items.iter().enumerate().all(|(index, item)| !items[..index].contains(item));
    }
    items.iter().collect::<BTreeSet<_>>().len() == items.len()
}

/// The operands of a function that takes two strings, or `bytes` twice.
fn bytes_of<'a>(budget: &Budget, whole: &'a Value, part: &'a Value) -> Result<(&'a [u8], &'a [u8])> {
    let (whole, part) = match (whole, part) {
        (Value::Bytes(whole), Value::Bytes(part)) => (&**whole, &**part),
        (Value::String(whole), Value::String(part)) => (whole.as_bytes(), part.as_bytes()),
        _ => return Err(Error::no_overload()),
    };
    budget.scan(part.len())?;
    Ok((whole, part))
}

/// `bytes.contains(part)`.
pub fn bytes_contain(budget: &Budget, whole: &Value, part: &Value) -> Result<bool> {
    let (whole, part) = bytes_of(budget, whole, part)?;
    budget.scan(whole.len().saturating_mul(part.len().div_ceil(32)))?;
    Ok(part.is_empty() || whole.windows(part.len()).any(|window| window == part))
}

/// `bytes.startsWith(prefix)`.
pub fn bytes_start_with(budget: &Budget, whole: &Value, prefix: &Value) -> Result<bool> {
    bytes_of(budget, whole, prefix).map(|(whole, prefix)| whole.starts_with(prefix))
}

/// `bytes.endsWith(suffix)`.
pub fn bytes_end_with(budget: &Budget, whole: &Value, suffix: &Value) -> Result<bool> {
    bytes_of(budget, whole, suffix).map(|(whole, suffix)| whole.ends_with(suffix))
}

/// `text.reverse()`, or the same for a list.
pub fn reverse(budget: &Budget, value: &Value) -> Result<Value> {
    let Value::String(text) = value else { return super::lists::reverse(budget, value) };
    budget.allocate_text(text.len())?;
    Ok(text.chars().rev().collect::<String>().into())
}

/// Reads a field of a message, which gives `unset` if the field is not set.
pub fn field(message: &Value, name: &str, unset: &Value) -> Result<Value> {
    let Value::Map(fields) = message.read()? else { return Err(Error::no_overload()) };
    fields.member(name).unwrap_or(unset).read().cloned()
}
