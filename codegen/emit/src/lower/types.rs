//! Gives each node a Rust type, and equal nodes the same one.

use std::collections::HashMap;
use std::fmt::Write;

use keelgen_model::{Api, NodeId, NodeRef};
use keelgen_support::document::Diagnostic;
use keelgen_support::structure::{Additional, JsonType, ListType, Structure};
use serde_json::Value;

use super::key::{self, Keys};
use super::{sites, unions};
use crate::config::Crate;
use crate::ir::{Alias, Body, Extra, Field, Form, Module, Site, Struct, Ty, TypeDef, TypeId, Variant};
use crate::lock::ModuleNames;

/// This is deeper than any document may be, so only a long chain of `$ref`s reaches it.
const MAX_DEPTH: usize = 128;

/// Returns whether the copies of different Kubernetes types were kept apart.
pub(super) fn lower<'m>(
    module: &mut Module<'m>,
    config: &Crate,
    recorded: Option<&ModuleNames>,
    keys: &mut Keys,
    diagnostics: &mut Vec<Diagnostic>,
) -> bool {
    let separates_kubernetes_types = config.kubernetes_types || recorded.is_none_or(|it| it.separates_kubernetes_types);
    let recorded = recorded.filter(|it| it.separates_kubernetes_types).map(ModuleNames::by_place).unwrap_or_default();
    let mut by_key = HashMap::new();
    for api in module.apis.clone() {
        let mut lowering = Lowering {
            api,
            module,
            config,
            keys,
            diagnostics,
            by_key: &mut by_key,
            sites: sites::find(api, &recorded),
            separates_kubernetes_types,
            open: Vec::new(),
            done: HashMap::new(),
        };
        let is_only_definitions =
            !api.definitions.is_empty() && api.root().form() == JsonType::Any && api.root().combinators.is_empty();
        let root = (!is_only_definitions).then_some(api.root);
        for id in root.into_iter().chain(api.definitions.iter().copied()) {
            let ty = lowering.ty(api.schema.get(id), false);
            let root_of = (id == api.root).then_some(api);
            let is_struct = lowering.module.def_of(&ty).is_some_and(|def| def.as_struct().is_some());
            if !is_struct && (root_of.is_some() || !matches!(ty.form, Form::Named(_))) {
                lowering.module.aliases.push(Alias { name: String::new(), ty, root_of });
            }
        }
    }
    separates_kubernetes_types
}

struct Lowering<'a, 'm> {
    api: &'m Api,
    module: &'a mut Module<'m>,
    config: &'a Crate,
    keys: &'a mut Keys,
    diagnostics: &'a mut Vec<Diagnostic>,
    by_key: &'a mut HashMap<usize, TypeId>,
    /// The sites that have no type yet.
    sites: HashMap<NodeId, Site<'m>>,
    separates_kubernetes_types: bool,
    /// The stack of nodes being lowered, each with the type id that was reserved for it if it is recursive.
    open: Vec<(NodeId, Option<TypeId>)>,
    done: HashMap<(NodeId, bool), Form<'m>>,
}

impl<'m> Lowering<'_, 'm> {
    /// `preserves` is whether an enclosing list preserves the unknown fields of its items.
    fn ty(&mut self, node: NodeRef<'m>, preserves: bool) -> Ty<'m> {
        let source = node.definition.as_ref().map_or(node, |definition| node.at(definition.node));
        let form = self.done.get(&(source.id(), preserves)).cloned().unwrap_or_else(|| self.form(source, preserves));
        let holds_null_itself = node.is_plain && matches!(form, Form::Json);
        Ty { form, node, nullable: node.nullable && !holds_null_itself, inherits_preserving: preserves }
    }

    fn form(&mut self, node: NodeRef<'m>, preserves: bool) -> Form<'m> {
        let is_union = !node.variants.is_empty();
        let is_struct = node.form() == JsonType::Object && (!node.properties.is_empty() || self.is_kind(node));
        if let Some(position) = self.open.iter().position(|(open, _)| *open == node.id()) {
            // A list or map that contains itself can't be written as a Rust type.
            if !is_struct && !is_union {
                return Form::Json;
            }
            let reserved = self.open[position].1.unwrap_or_else(|| {
                let unfinished = Struct { has_checks: true, has_defaults: true, ..Struct::default() };
                self.declare(node, if is_union { Body::Union(Vec::new()) } else { Body::Struct(unfinished) }, None)
            });
            return Form::Named(*self.open[position].1.insert(reserved));
        }
        if self.open.len() > MAX_DEPTH {
            self.diagnostics
                .push(node.place.error(format!("types are nested deeper than the limit of {MAX_DEPTH} levels")));
            return Form::Json;
        }
        self.open.push((node.id(), None));
        let form = match node.form() {
            _ if is_union => self.union(node),
            JsonType::Any => Form::Json,
            JsonType::Integer if node.is_unsigned() => Form::U64,
            JsonType::Array if !node.tuple.is_empty() => self.tuple(node),
            JsonType::Boolean => Form::Bool,
            JsonType::Integer if node.format.as_deref() == Some("int32") => Form::I32,
            JsonType::Integer => Form::I64,
            JsonType::Number => Form::F64,
            JsonType::IntOrString => Form::IntOrString,
            JsonType::String => self.string(node),
            JsonType::Array => Form::List(Box::new(match node.items() {
                Some(items) => self.ty(items, preserves || node.preserves_unknown),
                None => Ty::new(Form::Json, NodeRef::blank()),
            })),
            JsonType::Object if is_struct => self.structure(node, preserves || node.preserves_unknown),
            JsonType::Object => {
                node.values().map_or(Form::JsonMap, |values| Form::Map(Box::new(self.ty(values, false))))
            }
        };
        self.open.pop();
        if let Form::Named(id) = form {
            self.module.types[id.0].sites.extend(self.sites.remove(&node.id()));
        }
        self.done.insert((node.id(), preserves), form.clone());
        form
    }

    fn is_kind(&self, node: NodeRef<'m>) -> bool {
        node.id() == self.api.root && self.api.kind.is_some()
    }

    fn string(&mut self, node: NodeRef<'m>) -> Form<'m> {
        let mut values: Vec<_> = node.keywords.allowed().iter().filter_map(Value::as_str).collect();
        let is_enum = node.keywords.allowed().iter().all(|member| member.is_string() || member.is_null());
        if values.is_empty() || !is_enum || node.checked_format.is_some() {
            return Form::String;
        }
        values.sort_unstable();
        values.dedup();
        let variants = values.iter().map(|&value| Variant { name: String::new(), wire_name: value.to_owned() });
        Form::Named(self.intern(node, Body::Enum(variants.collect()), format!("{values:?}")))
    }

    fn union(&mut self, node: NodeRef<'m>) -> Form<'m> {
        let branches = unions::branches(node, |variant| {
            let ty = self.ty(variant, false);
            let boxed = self.is_open(&ty);
            (ty, boxed)
        });
        let mut description = "union".to_owned();
        key::describe_whole(node, &mut description);
        for branch in &branches {
            description += &branch.variant.wire_name;
            self.describe(&branch.ty, &mut description);
        }
        self.complete(node, Body::Union(branches), description)
    }

    fn tuple(&mut self, node: NodeRef<'m>) -> Form<'m> {
        let items: Vec<_> = node.node().tuple.iter().map(|&item| self.ty(node.at(item), false)).collect();
        // A tuple that contains its own parent would have no size.
        match items.iter().any(|item| self.is_open(item)) {
            true => Form::List(Box::new(Ty::new(Form::Json, NodeRef::blank()))),
            false => Form::Tuple(items),
        }
    }

    /// Whether the type is one that contains the value that is being lowered.
    fn is_open(&self, ty: &Ty<'m>) -> bool {
        matches!(ty.form, Form::Named(id) if self.open.iter().any(|(_, reserved)| *reserved == Some(id)))
    }

    fn structure(&mut self, node: NodeRef<'m>, preserves_unknown: bool) -> Form<'m> {
        let mut properties: std::collections::BTreeMap<_, _> = node.properties().collect();
        if node.is_resource {
            for name in ENVELOPE {
                properties.entry(name).or_insert_with(NodeRef::blank);
            }
        }
        let fields: Vec<_> = properties.into_iter().map(|(name, property)| self.field(node, name, property)).collect();
        let values = node.values().map(|values| self.ty(values, false));
        let is_allowed = preserves_unknown || node.additional == Additional::Allowed || values.is_some();
        let extra =
            (is_allowed || self.config.keep_unknown_fields).then(|| Extra { name: String::new(), values, is_allowed });

        let parts = || fields.iter().map(|field| &field.ty).chain(extra.iter().flat_map(|extra| &extra.values));
        let is_always_there =
            |name: &String| fields.binary_search_by(|it| it.wire_name.cmp(name)).is_ok_and(|at| !fields[at].optional);
        let has_checks =
            has_own_checks(node) || !node.required.iter().all(is_always_there) || parts().any(|ty| self.has_checks(ty));
        let has_defaults = fields.iter().any(|field| field.ty.node.has_default())
            || parts().filter_map(|ty| self.module.struct_of(ty.innermost())).any(|body| body.has_defaults);

        let mut description = preserves_unknown.to_string();
        if self.separates_kubernetes_types {
            description.extend(self.sites.get(&node.id()).and_then(|site| Some(site.kubernetes?.name)));
        }
        key::describe_own(node, &mut description);
        for field in &fields {
            _ = write!(description, "{:?}", (&field.wire_name, field.optional));
            self.describe(&field.ty, &mut description);
        }
        for values in extra.iter().flat_map(|extra| &extra.values) {
            self.describe(values, &mut description);
        }

        let root_of = (node.id() == self.api.root).then_some(self.api);
        let body = Body::Struct(Struct { fields, extra, root_of, preserves_unknown, has_checks, has_defaults });
        self.complete(node, body, description)
    }

    /// Declares the type of the node that is being lowered.
    fn complete(&mut self, node: NodeRef<'m>, body: Body<'m>, description: String) -> Form<'m> {
        Form::Named(match self.open.last().and_then(|(_, reserved)| *reserved) {
            Some(reserved) => {
                self.module.types[reserved.0].body = body;
                reserved
            }
            None => self.intern(node, body, description),
        })
    }

    fn field(&mut self, parent: NodeRef<'m>, name: &str, node: NodeRef<'m>) -> Field<'m> {
        let is_envelope = parent.is_resource && ENVELOPE.contains(&name);
        let ty = match name {
            "metadata" if is_envelope => Ty::new(Form::Metadata, node),
            _ if is_envelope => Ty::new(Form::String, node),
            _ => self.ty(node, false),
        };
        let is_required =
            parent.required.binary_search_by(|it| it.as_str().cmp(name)).is_ok() && !self.config.all_optional;
        let optional = !(is_required || (is_envelope && self.is_kind(parent)));
        let boxed = self.is_open(&ty);
        let wire_name = name.to_owned();
        Field { name: String::new(), wire_name, ty, optional, boxed, is_envelope, secret: false, type_alias: None }
    }

    fn has_checks(&self, ty: &Ty<'m>) -> bool {
        match &ty.form {
            Form::Named(_) => self.module.struct_of(ty).is_none_or(|body| body.has_checks),
            Form::List(inner) | Form::Map(inner) if self.has_checks(inner) => true,
            _ => {
                has_own_checks(ty.node)
                    || !ty.node.required.is_empty()
                    || matches!(ty.form, Form::Json if ty.node.children().next().is_some())
            }
        }
    }

    /// Describes one use of a type: only the added constraints for a named type, and everything for any other type.
    fn describe(&self, ty: &Ty<'m>, out: &mut String) {
        _ = write!(out, "<{}{}", ty.nullable, ty.node.default.as_ref().map(Value::to_string).unwrap_or_default());
        match &ty.form {
            Form::Named(id) => {
                let def = self.module.get(*id);
                _ = match def.shape_key {
                    Some(key) => write!(out, "#{key}"),
                    None => write!(out, "{:p}", def.node.node()),
                };
                if def.as_struct().is_none() {
                    key::describe_own(ty.node, out);
                }
            }
            Form::List(inner) | Form::Map(inner) => {
                key::describe_own(ty.node, out);
                self.describe(inner, out);
            }
            form => {
                out.push_str(match form {
                    Form::I32 => "32",
                    Form::U64 => "u",
                    _ => "",
                });
                key::describe_whole(ty.node, out);
            }
        }
        out.push('>');
    }

    fn intern(&mut self, node: NodeRef<'m>, body: Body<'m>, description: String) -> TypeId {
        // Named definitions are never merged, because the schema's author meant them as separate types.
        if node.definition.is_some() {
            return self.declare(node, body, None);
        }
        let key = self.keys.intern(description);
        let Some(&known) = self.by_key.get(&key) else {
            let id = self.declare(node, body, Some(key));
            self.by_key.insert(key, id);
            return id;
        };
        // Take the type's name and docs from a use that has a title, or failing that a description.
        let rank = |node: NodeRef<'_>| (node.title.is_some(), node.description.is_some());
        if rank(node) > rank(self.module.get(known).node) {
            let def = &mut self.module.types[known.0];
            (def.node, def.body) = (node, body);
        }
        known
    }

    fn declare(&mut self, node: NodeRef<'m>, body: Body<'m>, shape_key: Option<usize>) -> TypeId {
        self.module.types.push(TypeDef {
            name: String::new(),
            aliases: Vec::new(),
            node,
            sites: Vec::new(),
            body,
            shape_key,
            import: None,
            replacement: None,
            is_hidden: false,
            derives: Vec::new(),
        });
        TypeId(self.module.types.len() - 1)
    }
}

const ENVELOPE: [&str; 3] = ["apiVersion", "kind", "metadata"];

fn has_own_checks(node: NodeRef<'_>) -> bool {
    node.has_value_checks()
        || node.list_type != ListType::Atomic
        || node.is_resource
        || matches!(node.additional(), Additional::Forbidden)
}
