//! Fuzzes schema loading. The input is a schema, optionally followed by a `# next` line and a rules file. A sample
//! document is then built from the schema and validated.
#![no_main]

use keelgen_fuzz::{loader, show};
use keelgen_model::NodeRef;
use keelgen_support::Options;
use keelgen_support::document::Source;
use keelgen_support::structure::{JsonType, Structure};
use serde_json::{Value, json};

/// Builds a value with the structure of `node`, made of at most `left` values.
fn sample(node: NodeRef<'_>, left: &mut usize) -> Value {
    *left = left.saturating_sub(1);
    match (node.node().keywords.allowed().first(), node.node().json_type) {
        _ if *left == 0 => Value::Null,
        (Some(allowed), _) => allowed.clone(),
        (_, JsonType::Boolean) => json!(true),
        (_, JsonType::Integer | JsonType::Number | JsonType::IntOrString) => json!(*left % 3),
        (_, JsonType::String) => json!("a"),
        (_, JsonType::Array) => [node.items(); 2].into_iter().flatten().map(|it| sample(it, left)).collect(),
        _ => node
            .properties()
            .chain(node.values().map(|it| ("k", it)))
            .map(|(key, it)| (key, sample(it, left)))
            .collect(),
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mut parts, mut loader) = (text.split("# next\n").map(|part| Source::new("fuzz", part)), loader());
    if let Some(schema) = parts.next() {
        loader.source(&schema, None);
    }
    for rules in parts {
        loader.rules_source(rules);
    }
    let model = match loader.finish() {
        Ok(model) => model,
        Err(diagnostics) => return show(&diagnostics),
    };
    show(&model.warnings);
    for api in &model.apis {
        let [old, new] = [99, 100].map(|mut left| {
            let mut document = sample(api.root(), &mut left);
            if let (Some(kind), true) = (&api.kind, document.is_object()) {
                document["apiVersion"] = json!(kind.api_version);
                document["kind"] = json!(kind.name);
                document["metadata"] = json!({"name": "a"});
            }
            document
        });
        keelgen_admit::admit(api, new.clone(), &Options::default());
        keelgen_admit::admit(api, new, &Options::default().updating(&old));
    }
});
