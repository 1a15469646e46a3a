//! Converts a message to a [`Schema`], so that rules files, CEL and `explain` can treat it like a kind.

use std::collections::BTreeMap;

use keelgen_support::proto::{Count, Form, Kind, Types};
use keelgen_support::structure::{Additional, JsonType, Structure};
use serde_json::Value;

use super::{Protos, Tables};
use crate::{Api, Definition, Keyword, Node, NodeId, Schema, WrittenSchema};

pub(super) fn api(protos: &Protos, tables: &Tables<'_>, message: &str) -> Api {
    let mut describer = Describer { protos, tables, schema: Schema::default(), uses: Vec::new() };
    let (root, mut bodies, mut next) = (describer.node(Form::of(tables, message)), BTreeMap::new(), 0);
    // Each message's fields are converted once, and shared by every use of the message, as with `$ref`.
    while let Some(&(id, form, name)) = describer.uses.get(next) {
        let (first, body) = bodies.entry(name).or_insert_with(|| (id, describer.body(form, name))).clone();
        let node = describer.schema.get_mut(id);
        let description = node.description.take().or(body.description.clone());
        let definition = Some(Definition { name: name.to_owned(), is_file: false, node: first });
        *node = Node { description, definition, is_reference: id != first, ..body };
        next += 1;
    }
    let (name, schema, definitions) = (message.to_owned(), describer.schema, Vec::new());
    Api {
        name,
        kind: None,
        schema,
        root,
        definitions,
        written: WrittenSchema::Json(Value::Null),
        added: Default::default(),
        standard: None,
    }
}

struct Describer<'a> {
    protos: &'a Protos,
    tables: &'a Tables<'a>,
    schema: Schema,
    /// The nodes that are messages, each with its message's name.
    uses: Vec<(NodeId, Form<'a>, &'a str)>,
}

impl<'a> Describer<'a> {
    fn node(&mut self, form: Form<'a>) -> NodeId {
        let mut node = Node {
            is_plain: true,
            json_type: form.json_type(),
            checked_format: form.format(),
            nullable: form.nullable(),
            preserves_unknown: form.preserves_unknown(),
            items: form.items().map(|items| self.node(items)),
            additional: form.values().map_or(Additional::Unspecified, |values| Additional::Values(self.node(values))),
            ..Node::default()
        };
        match (form.kind(), node.json_type) {
            (Some(Kind::Enum(name)), JsonType::String) => {
                node.keywords
                    .set(Keyword::Enum(self.tables.values(name).iter().map(|&(name, _)| name.into()).collect()));
            }
            (Some(kind @ Kind::Bytes), _) | (Some(kind), JsonType::Integer | JsonType::Number) => {
                node.format = Some(format!("{kind:?}").to_lowercase());
            }
            _ => {}
        }
        let id = self.schema.push(node);
        if let Some(name) = form.message() {
            self.uses.push((id, form, name));
        }
        id
    }

    fn body(&mut self, form: Form<'a>, name: &str) -> Node {
        let message = self.protos.pool.get_message_by_name(name);
        let mut body = Node { is_plain: true, json_type: JsonType::Object, ..Node::default() };
        body.description =
            message.as_ref().and_then(|it| self.protos.documentation(&it.parent_file(), it.path(), it.full_name()));
        body.zeros = form.zeros().into_iter().map(|(name, zero)| (name.to_owned(), zero)).collect();
        for (field, form) in form.fields().iter().filter_map(|field| Some((field, form.property(field.name)?))) {
            let (id, declared) = (self.node(form), message.as_ref().and_then(|it| it.get_field(field.number)));
            let node = self.schema.get_mut(id);
            node.description =
                declared.and_then(|it| self.protos.documentation(&it.parent_file(), it.path(), it.full_name()));
            node.default = field.default.map(|text| match node.json_type {
                JsonType::String => text.into(),
                _ => text.parse().unwrap_or_else(|_| text.into()),
            });
            body.properties.insert(field.name.to_owned(), id);
            if field.is_required || field.count == Count::Always {
                body.required.push(field.name.to_owned());
            }
        }
        body.required.sort();
        body
    }
}
