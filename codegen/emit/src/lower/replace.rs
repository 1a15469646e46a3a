//! Decides where another crate's type can stand for a generated one without losing data.

use std::collections::HashSet;

use serde_json::json;

use super::share;
use crate::ir::{Body, Form, Module, Snippet, Ty, TypeDef, TypeId};
use crate::kubernetes::{Type, Value};

/// Replaces each copy of a Kubernetes type with k8s-openapi's type, if that holds all of it.
pub(super) fn use_kubernetes_types(module: &mut Module<'_>) {
    for index in 0..module.types.len() {
        let def = &module.types[index];
        if let Some(ty) = def.kubernetes().filter(|_| def.import.is_none() && def.replacement.is_none())
            && let Some(release) = release_that_holds(module, def, ty)
        {
            module.types[index].replacement = Some(Snippet::of(ty.rust_path()));
            module.oldest_kubernetes = module.oldest_kubernetes.max(release);
        }
    }
}

/// Returns `None` if `ty` would drop or add a field of `def`. Otherwise it returns the oldest minor version of Kubernetes
/// that has all the fields, unless all the versions of k8s-openapi have them.
fn release_that_holds(module: &Module<'_>, def: &TypeDef<'_>, ty: &Type) -> Option<Option<u32>> {
    let body = def.as_struct().filter(|body| body.allowed_extra().is_none())?;
    for required in ty.fields.iter().filter(|field| field.is_required) {
        body.field(required.name).filter(|field| match &field.ty.node.default {
            // k8s-openapi reads an absent field as its zero value.
            Some(default) => [json!(""), json!(0), json!(false), json!([])].contains(default),
            None => !field.optional,
        })?;
    }
    let mut release = None;
    for field in &body.fields {
        // k8s-openapi's `Debug` would show a secret.
        let theirs = ty.field(&field.wire_name).filter(|_| !field.secret)?;
        release = release.max(theirs.since).max(release_for_value(module, &field.ty, &theirs.value)?);
    }
    Some(release)
}

fn release_for_value(module: &Module<'_>, ours: &Ty<'_>, theirs: &Value) -> Option<Option<u32>> {
    let def = module.def_of(ours);
    match (&ours.form, theirs) {
        _ if ours.nullable => None,
        (Form::List(ours), Value::List(theirs)) | (Form::Map(ours), Value::Map(theirs)) => {
            release_for_value(module, ours, theirs)
        }
        (Form::Bool, Value::Named("bool"))
        | (Form::I32, Value::Named("i32" | "i64"))
        | (Form::I64, Value::Named("i64"))
        | (Form::String, Value::Named("String" | "Time" | "IntOrString" | "Quantity"))
        | (Form::IntOrString, Value::Named("IntOrString" | "Quantity")) => Some(None),
        (Form::Named(_), Value::Named("String")) => def?.as_struct().is_none().then_some(None),
        (Form::Named(_), Value::Named(name)) => release_that_holds(module, def?, Type::named(name)?),
        // The API server prunes everything from an object that has no properties.
        (Form::JsonMap, Value::Named(name)) => {
            let is_empty = !(ours.node.preserves_unknown || ours.inherits_preserving || ours.node.is_resource);
            (is_empty && Type::named(name)?.fields.iter().all(|field| !field.is_required)).then_some(None)
        }
        _ => None,
    }
}

/// A field of `def` that k8s-openapi's type `replacement` does not have.
pub(super) fn field_unknown_to<'a>(def: &'a TypeDef<'_>, replacement: &Snippet) -> Option<&'a str> {
    let ty = Type::named(replacement.name()).filter(|_| replacement.is_from_k8s_openapi())?;
    def.as_struct()?.fields.iter().map(|field| field.wire_name.as_str()).find(|name| ty.field(name).is_none())
}

/// Whether two types have the same members and JSON types at every depth. Their constraints may differ.
pub(super) fn have_same_form(modules: [&Module<'_>; 2], ids: [TypeId; 2]) -> bool {
    let (mut waiting, mut seen) = (vec![ids], HashSet::from([ids]));
    while let Some([one, other]) = waiting.pop() {
        let (one, other) = match (&modules[0].get(one).body, &modules[1].get(other).body) {
            (Body::Struct(one), Body::Struct(other)) => (one, other),
            (Body::Enum(one), Body::Enum(other))
                if one.iter().map(|it| &it.wire_name).eq(other.iter().map(|it| &it.wire_name)) =>
            {
                continue;
            }
            _ => return false,
        };
        let has_same_names = one.fields.iter().map(|it| &it.wire_name).eq(other.fields.iter().map(|it| &it.wire_name));
        if !has_same_names || one.allowed_extra().is_some() != other.allowed_extra().is_some() {
            return false;
        }
        for (mut one, mut other) in one.parts().zip(other.parts()) {
            while let (Form::List(a), Form::List(b)) | (Form::Map(a), Form::Map(b)) = (&one.form, &other.form) {
                (one, other) = (a, b);
            }
            match (&one.form, &other.form) {
                (Form::Named(a), Form::Named(b)) => waiting.extend(seen.insert([*a, *b]).then_some([*a, *b])),
                (a, b) if std::mem::discriminant(a) != std::mem::discriminant(b) => return false,
                _ => {}
            }
        }
    }
    true
}

/// Hides the types that occur only inside k8s-openapi's types. A user's own type may use the generated ones inside it.
pub(super) fn hide_inner_types(modules: &mut [Module<'_>]) {
    let is_from_k8s_openapi = |def: &TypeDef<'_>| def.replacement.as_ref().is_some_and(Snippet::is_from_k8s_openapi);
    if !modules.iter().flat_map(|module| &module.types).any(is_from_k8s_openapi) {
        return;
    }
    let named = |ty: &Ty<'_>| if let Form::Named(id) = ty.innermost().form { Some(id) } else { None };
    let mut waiting = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        let roots = (0..module.types.len()).map(TypeId).filter(|&id| module.get(id).node.definition.is_some());
        waiting.extend(roots.chain(module.aliases.iter().filter_map(|alias| named(&alias.ty))).map(|id| (index, id)));
    }
    let mut used = HashSet::new();
    while let Some((index, id)) = waiting.pop() {
        let def = modules[index].get(id);
        if !used.insert((index, id)) {
            continue;
        }
        waiting.extend(def.import.as_ref().and_then(|import| share::original(modules, import)));
        if let Some(body) = def.as_struct().filter(|_| !is_from_k8s_openapi(def)) {
            waiting.extend(body.parts().filter_map(named).map(|id| (index, id)));
        }
    }
    for (index, module) in modules.iter_mut().enumerate() {
        for (id, def) in module.types.iter_mut().enumerate() {
            def.is_hidden = !used.contains(&(index, TypeId(id)));
        }
    }
}
