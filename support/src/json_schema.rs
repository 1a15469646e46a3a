//! Implements schemars' `JsonSchema` from the schema that a type was generated from, with all its constraints.

use serde_json::Value;

/// Parses `text`, and merges `parts[N]` into each object that has `"$part": N`.
#[doc(hidden)]
pub fn assemble_schema(text: &str, parts: &[Value]) -> Value {
    fn fill(value: &mut Value, parts: &[Value]) {
        let Value::Object(members) = value else { return };
        for member in members.values_mut() {
            fill(member, parts);
        }
        let Some(part) = members.get("$part").and_then(|index| parts.get(index.as_u64()? as usize)) else { return };
        members.remove("$part");
        for (key, keyword) in part.as_object().into_iter().flatten() {
            members.entry(key).or_insert_with(|| keyword.clone());
        }
    }
    let mut schema = serde_json::from_str(text).unwrap_or_default();
    fill(&mut schema, parts);
    schema
}

/// This is a macro so that only the generated crate depends on schemars.
#[doc(hidden)]
#[macro_export]
macro_rules! json_schema {
    ($name:ident, $text:literal $(, $part:ty)*) => {
        impl ::schemars::JsonSchema for $name {
            fn schema_name() -> ::std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn schema_id() -> ::std::borrow::Cow<'static, str> {
                concat!(module_path!(), "::", stringify!($name)).into()
            }

            fn json_schema(_generator: &mut ::schemars::SchemaGenerator) -> ::schemars::Schema {
                let parts = [$(_generator.subschema_for::<$part>().to_value()),*];
                ::std::convert::TryFrom::try_from($crate::assemble_schema($text, &parts)).unwrap_or_default()
            }
        }
    };
}
