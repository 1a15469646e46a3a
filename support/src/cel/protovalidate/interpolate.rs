//! `format` as the current strings extension of CEL defines it. Kubernetes keeps an older version.

use crate::cel::interpolate::{format_with, formatted};
use crate::cel::{Budget, Error, Result, Value, convert};

/// `template.format(arguments)`.
pub fn format(budget: &Budget, template: &Value, arguments: &Value) -> Result<String> {
    format_with(budget, template, arguments, clause)
}

fn clause(budget: &Budget, verb: char, precision: Option<usize>, value: &Value) -> Result<String> {
    let digits = precision.unwrap_or(6).min(u8::MAX.into());
    let number = match *value {
        Value::Double(number) => Some(number),
        Value::Int(number) => Some(number as f64),
        Value::Uint(number) => Some(number as f64),
        _ => None,
    };
    match (verb, number) {
        ('s', _) | ('d', Some(_)) => plain(budget, value),
        ('f' | 'e', Some(number)) if !number.is_finite() => plain(budget, value),
        ('f', Some(number)) => Ok(format!("{number:.digits$}")),
        ('e', Some(number)) => {
            let scientific = format!("{number:.digits$e}");
            let (mantissa, exponent) = crate::cel::go::split_exponent(&scientific);
            Ok(format!("{mantissa}e{exponent:+03}"))
        }
        _ => formatted(budget, verb, precision, value),
    }
}

/// `%s`, which quotes nothing inside a list or a map.
fn plain(budget: &Budget, value: &Value) -> Result<String> {
    let text = match value {
        Value::Null => "null".to_owned(),
        Value::Type(name) => (*name).to_owned(),
        Value::Double(number) => number.to_string().replace("inf", "Infinity"),
        Value::Bytes(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        Value::List(list) => {
            let items: Result<Vec<_>> = list.items().iter().map(|item| plain(budget, item)).collect();
            format!("[{}]", items?.join(", "))
        }
        Value::Map(map) => {
            let entry = |(key, value): &(_, _)| Ok(format!("{}: {}", plain(budget, key)?, plain(budget, value)?));
            format!("{{{}}}", map.entries().iter().map(entry).collect::<Result<Vec<_>>>()?.join(", "))
        }
        other => convert::text_of(other).ok_or_else(Error::no_overload)?,
    };
    budget.allocate_text(16 + text.len())?;
    Ok(text)
}
