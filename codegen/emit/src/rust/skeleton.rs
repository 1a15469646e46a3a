//! Gets each struct's field types from typify, by giving it a skeleton: a minimal schema built from the lowered types.

use std::collections::hash_map::{Entry, HashMap};
use std::error::Error;

use keelgen_support::document::Diagnostic;
use quote::quote;
use schemars::schema::{InstanceType, Schema, SchemaObject, SingleOrVec};
use serde_json::json;
use syn::parse::Parser;
use syn::visit_mut::VisitMut;
use typify::{CrateVers, TypeDetails, TypeSpace, TypeSpaceSettings};

use crate::ir::{Form, Module, Struct, Ty, TypeId};

/// The placeholder crate name that a skeleton uses for types that are already in scope.
const LOCAL: &str = "local";

/// The structs of one module.
pub(super) struct Skeletons<'a, 'm> {
    module: &'a Module<'m>,
    space: TypeSpace,
    /// One cached field per type. Letting typify print whole structs would parse the type again for every field.
    known_fields: HashMap<typify::TypeId, syn::Field>,
}

impl<'a, 'm> Skeletons<'a, 'm> {
    pub fn new(module: &'a Module<'m>) -> Self {
        let mut settings = TypeSpaceSettings::default();
        settings.with_map_type("::std::collections::BTreeMap").with_crate(LOCAL, CrateVers::Any, None);
        Self { module, space: TypeSpace::new(&settings), known_fields: HashMap::new() }
    }

    /// A struct's fields followed by its map of additional properties, with no names or attributes yet.
    pub fn fields(&mut self, id: TypeId, body: &Struct<'m>) -> Result<Vec<syn::Field>, Diagnostic> {
        self.declare(id, body).map_err(|error| {
            Diagnostic::error(format!("typify refused {}, which is a bug: {error}", self.module.get(id).name))
        })
    }

    fn declare(&mut self, id: TypeId, body: &Struct<'m>) -> Result<Vec<syn::Field>, Box<dyn Error>> {
        // typify would change the case of a name such as `HTTPRoute`, which could make two types collide.
        let declared = self.space.add_type_with_name(&self.structure(body).into(), Some(format!("T{}", id.0)))?;
        let declared = self.space.get_type(&declared)?;
        let TypeDetails::Struct(declared) = declared.details() else { return Err("it made no struct".into()) };
        let mut fields = Vec::new();
        for (_, ty) in declared.properties() {
            fields.push(match self.known_fields.entry(ty) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => {
                    let ty = self.space.get_type(new.key())?.ident();
                    let mut field = syn::Field::parse_named.parse2(quote!(pub field: #ty))?;
                    ShortPaths.visit_type_mut(&mut field.ty);
                    new.insert(field).clone()
                }
            });
        }
        let is_whole = fields.len() == body.fields.len() + usize::from(body.extra.is_some());
        if is_whole { Ok(fields) } else { Err("it has other fields".into()) }
    }

    fn structure(&self, body: &Struct<'m>) -> SchemaObject {
        let mut schema = of_type(InstanceType::Object);
        let object = schema.object();
        for (index, field) in body.fields.iter().enumerate() {
            // typify sorts fields by key, so numbered keys preserve the order.
            let key = format!("f{index:08}");
            let value = self.value(&field.ty, field.type_alias.as_deref());
            let value = if field.boxed { in_scope("Box", [value]) } else { value };
            let (is_required, value) = match (field.optional, field.ty.nullable) {
                (true, true) => (true, in_scope("Nullable", [value])),
                // Unless it is nullable, typify makes an optional list a plain `Vec`, and `[]` would be lost on output.
                (true, false) if value.array.is_none() && value.object.is_none() => (false, value),
                (false, false) => (true, value),
                _ => (true, or_null(value)),
            };
            if is_required {
                object.required.insert(key.clone());
            }
            object.properties.insert(key, value.into());
        }
        let others = body.extra.as_ref().map(|extra| extra.values.as_ref().map_or_else(any, |it| self.item(it, None)));
        object.additional_properties = others.map(|values| Box::new(values.into()));
        schema
    }

    /// `alias` is another name for the struct or the enum in the value.
    fn value(&self, ty: &Ty<'m>, alias: Option<&str>) -> SchemaObject {
        let integer = |format: &str| SchemaObject { format: Some(format.to_owned()), ..of_type(InstanceType::Integer) };
        match &ty.form {
            Form::Bool => of_type(InstanceType::Boolean),
            Form::I32 => integer("int32"),
            Form::I64 => integer("int64"),
            Form::U64 => integer("uint64"),
            Form::Tuple(items) => {
                let (mut tuple, length) = (of_type(InstanceType::Array), u32::try_from(items.len()).ok());
                tuple.array().items = Some(Vec::from_iter(items.iter().map(|it| self.item(it, None).into())).into());
                (tuple.array().min_items, tuple.array().max_items) = (length, length);
                tuple
            }
            Form::F64 => of_type(InstanceType::Number),
            Form::String => of_type(InstanceType::String),
            Form::IntOrString => in_scope("IntOrString", []),
            Form::Json => any(),
            Form::JsonMap => map_of(any()),
            Form::Metadata => in_scope("ObjectMeta", []),
            // Refer to the type by name, because with `$ref` typify would add boxes that lowering has already placed.
            Form::Named(id) => in_scope(alias.unwrap_or(&self.module.get(*id).name), []),
            Form::List(items) => {
                let mut list = of_type(InstanceType::Array);
                list.array().items = Some(Schema::from(self.item(items, alias)).into());
                list
            }
            Form::Map(values) => map_of(self.item(values, alias)),
        }
    }

    fn item(&self, ty: &Ty<'m>, alias: Option<&str>) -> SchemaObject {
        if ty.nullable { or_null(self.value(ty, alias)) } else { self.value(ty, alias) }
    }
}

fn of_type(instance_type: InstanceType) -> SchemaObject {
    SchemaObject { instance_type: Some(instance_type.into()), ..SchemaObject::default() }
}

fn any() -> SchemaObject {
    in_scope("json::Value", [])
}

fn map_of(values: SchemaObject) -> SchemaObject {
    let mut map = of_type(InstanceType::Object);
    map.object().additional_properties = Some(Box::new(values.into()));
    map
}

fn or_null(schema: SchemaObject) -> SchemaObject {
    if let Some(SingleOrVec::Single(only)) = &schema.instance_type {
        return SchemaObject { instance_type: Some(vec![**only, InstanceType::Null].into()), ..schema };
    }
    let mut either = SchemaObject::default();
    either.subschemas().one_of = Some(vec![schema.into(), of_type(InstanceType::Null).into()]);
    either
}

fn in_scope<const N: usize>(path: &str, parameters: [SchemaObject; N]) -> SchemaObject {
    let named =
        json!({"crate": LOCAL, "version": "*", "path": format!("{LOCAL}::{path}"), "parameters": parameters[..]});
    SchemaObject { extensions: [("x-rust-type".to_owned(), named)].into(), ..SchemaObject::default() }
}

/// Cuts typify's absolute paths down to the names that are in scope.
struct ShortPaths;

impl VisitMut for ShortPaths {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        let surplus = match path.segments.first() {
            Some(first) if first.ident == "std" => path.segments.len() - 1,
            Some(first) if first.ident == LOCAL => 1,
            _ => 0,
        };
        if surplus > 0 {
            (path.leading_colon, path.segments) =
                (None, std::mem::take(&mut path.segments).into_iter().skip(surplus).collect());
        }
        syn::visit_mut::visit_path_mut(self, path);
    }
}
