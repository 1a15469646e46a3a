//! Exposes the names that lowering assigns, for comparing what two sets of schemas would generate.

use std::collections::BTreeMap;
use std::sync::Arc;

use keelgen_model::{Api, Kind};
use keelgen_support::document::{Diagnostic, Source};

use crate::config::{Crate, parse_toml};
use crate::ir::{Body, Field, Form, Module, Ty, TypeDef};
use crate::lock::Lock;
pub use crate::messages::names::{snake as proto_field, variant as proto_variant};
use crate::{lower, messages, shared};

/// The structs and enums of a crate.
pub struct Outline {
    /// The types of all modules.
    pub types: Vec<Type>,
    /// The root type of each schema, or `None` if the settings exclude the schema.
    pub roots: Vec<Option<Member>>,
    /// What the lock file would hold.
    pub names: Names,
}

/// The names that have been assigned, which later runs keep.
#[derive(Clone, Default)]
pub struct Names(Lock);

impl Names {
    /// Reads a lock file.
    pub fn parse(lock: &Arc<Source>) -> Result<Self, Diagnostic> {
        parse_toml(lock).map(Self)
    }
}

/// A struct or an enum.
pub struct Type {
    /// The path of its module.
    pub module: String,
    /// Its name.
    pub name: String,
    /// Its other names.
    pub aliases: Vec<String>,
    /// The module that declares it, if this one only re-exports it.
    pub declared_in: Option<String>,
    /// Whether its members are variants.
    pub is_enum: bool,
    /// The members, keyed by their names in documents. The key `None` is the map of additional properties.
    pub members: BTreeMap<Option<String>, Member>,
}

/// A field or a variant.
#[derive(Default)]
pub struct Member {
    /// Its Rust name.
    pub name: String,
    /// A field's type.
    pub rust_type: String,
    /// Whether it can be left out of a constructor call.
    pub is_optional: bool,
    /// The index in [`Outline::types`] of the struct or enum that the type contains, if any.
    pub target: Option<usize>,
    /// For each collection around the target, whether it is a list and not a map.
    pub is_in_list: Vec<bool>,
}

/// A key that is equal for kinds that can affect each other's types, because their modules are the same or share types.
pub fn family(kind: &Kind) -> (&str, &str) {
    (lower::project(kind).unwrap_or(kind.group()), kind.version())
}

/// Lowers `apis`, reusing the given names. A setting that matches nothing is ignored here, as `generate` reports it.
pub fn outline(apis: &[Api], config: &Crate, Names(mut lock): Names) -> Outline {
    let modules = lower::lower(apis, &[], config, &mut lock, &mut Vec::new());
    let (mut types, mut roots) = (Vec::new(), Vec::from_iter(apis.iter().map(|_| None)));
    for module in &modules {
        let outliner = Outliner { module, first: types.len() };
        let structs = module.types.iter().enumerate().filter_map(|(index, def)| {
            let root =
                Member { rust_type: def.name.clone(), target: Some(outliner.first + index), ..Member::default() };
            Some((def.root_of()?, root))
        });
        let newtypes = module.aliases.iter().filter_map(|it| Some((it.root_of?, outliner.member(&it.name, &it.ty))));
        for (api, root) in structs.chain(newtypes) {
            if let Some(position) = apis.iter().position(|it| std::ptr::eq(it, api)) {
                roots[position] = Some(root);
            }
        }
        types.extend(module.types.iter().map(|def| outliner.definition(def)));
    }
    Outline { types, roots, names: Names(lock) }
}

/// The path of a protobuf message's or enum's type.
pub fn proto_type(full_name: &str) -> String {
    messages::names::type_path(full_name).join("::")
}

struct Outliner<'a, 'm> {
    module: &'a Module<'m>,
    /// The index in `Outline::types` of the module's first type.
    first: usize,
}

impl<'m> Outliner<'_, 'm> {
    fn definition(&self, def: &TypeDef<'m>) -> Type {
        let mut members = BTreeMap::new();
        match &def.body {
            _ if def.replacement.is_some() => {}
            Body::Enum(variants) => members.extend(variants.iter().map(|variant| {
                let member = Member { name: variant.name.clone(), is_optional: true, ..Member::default() };
                (Some(variant.wire_name.clone()), member)
            })),
            Body::Union(branches) => members.extend(branches.iter().map(|branch| {
                let member = Member { is_optional: true, ..self.member(&branch.variant.name, &branch.ty) };
                (Some(branch.variant.wire_name.clone()), member)
            })),
            Body::Struct(body) => {
                members.extend(body.fields.iter().map(|field| (Some(field.wire_name.clone()), self.field(field))));
                members.extend(body.extra.iter().map(|extra| {
                    let any = Ty::new(Form::Json, def.node);
                    let values = self.member(&extra.name, extra.values.as_ref().unwrap_or(&any));
                    let rust_type = format!("BTreeMap<String, {}>", values.rust_type);
                    (None, Member { rust_type, is_optional: true, ..values })
                }));
            }
        }
        Type {
            module: self.module.path.join("::"),
            name: def.name.clone(),
            aliases: def.aliases.clone(),
            declared_in: def.import.as_ref().map(|import| import.module.join("::")),
            is_enum: def.as_struct().is_none(),
            members,
        }
    }

    fn field(&self, field: &Field<'m>) -> Member {
        let member = self.member(&field.name, &Ty { nullable: false, ..field.ty.clone() });
        let inner = if field.boxed { format!("Box<{}>", member.rust_type) } else { member.rust_type };
        let rust_type = match (field.optional, field.ty.nullable) {
            (false, false) => inner,
            (true, true) => format!("Nullable<{inner}>"),
            _ => format!("Option<{inner}>"),
        };
        Member { rust_type, is_optional: field.optional, ..member }
    }

    fn member(&self, name: &str, mut ty: &Ty<'m>) -> Member {
        let rust_type = shared::types::or_null(self.module, ty).to_string().replace(' ', "").replace(',', ", ");
        let mut is_in_list = Vec::new();
        while let Form::List(inner) | Form::Map(inner) = &ty.form {
            is_in_list.push(matches!(ty.form, Form::List(_)));
            ty = inner;
        }
        let target = if let Form::Named(id) = ty.form { Some(self.first + id.0) } else { None };
        Member { name: name.to_owned(), rust_type, is_optional: false, target, is_in_list }
    }
}
