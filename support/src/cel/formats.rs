//! The named formats of Kubernetes' CEL format library, such as `format.dns1123Label()`.

use super::{Budget, Error, Result, Value};
use crate::format::{Format, uri};
use crate::names::{self, mask_trailing_dash};

/// A format that rules can validate a string against.
#[derive(Debug)]
pub struct NamedFormat {
    pub(super) name: &'static str,
    problems: fn(&str) -> Vec<String>,
}

macro_rules! formats {
    ($($name:literal: $function:ident, $problems:expr;)*) => {
        static FORMATS: &[NamedFormat] = &[$(NamedFormat { name: $name, problems: $problems }),*];
        $(
            #[doc = concat!("`format.", $name, "()`.")]
            pub fn $function() -> Result<Value> {
                super::optionals::unwrap(find($name))
            }
        )*
    };
}

formats! {
    "dns1123Label": dns1123_label, names::dns1123_label;
    "dns1123Subdomain": dns1123_subdomain, names::dns1123_subdomain;
    "dns1035Label": dns1035_label, names::dns1035_label;
    "qualifiedName": qualified_name, names::qualified_name;
    "dns1123LabelPrefix": dns1123_label_prefix, |text| names::dns1123_label(&mask_trailing_dash(text));
    "dns1123SubdomainPrefix": dns1123_subdomain_prefix, |text| names::dns1123_subdomain(&mask_trailing_dash(text));
    "dns1035LabelPrefix": dns1035_label_prefix, |text| names::dns1035_label(&mask_trailing_dash(text));
    "labelValue": label_value, names::label_value;
    "uri": uri, |text| uri::parse_request_uri(text).err().into_iter().collect();
    "uuid": uuid, |text| unless(Format::Uuid, text, "does not match the UUID format");
    "byte": byte, |text| unless(Format::Byte, text, "invalid base64");
    "date": date, |text| unless(Format::Date, text, "invalid date");
    "datetime": datetime, |text| unless(Format::DateTime, text, "invalid datetime");
}

fn unless(format: Format, text: &str, problem: &str) -> Vec<String> {
    if format.accepts(text) { Vec::new() } else { vec![problem.to_owned()] }
}

fn find(name: &str) -> Option<Value> {
    FORMATS.iter().find(|format| format.name == name).map(Value::Format)
}

/// `format.named(name)`.
pub fn named(name: &Value) -> Result<Value> {
    Ok(Value::optional(find(name.text_for("format.named")?)))
}

/// `format.validate(text)`: the problems, if there are any.
pub fn validate(budget: &Budget, format: &Value, text: &Value) -> Result<Value> {
    let (Value::Format(format), Value::String(text)) = (format, text) else {
        return Err(Error::no_function("validate", &[format, text]));
    };
    budget.charge_text(text)?;
    let problems = (format.problems)(text);
    Ok(Value::optional((!problems.is_empty()).then(|| Value::list(problems))))
}
