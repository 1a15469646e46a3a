//! A template while it is being patched.

use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation};
use keelgen_boot::{Edit, Edits, Origin, Problems};
use keelgen_capi::objects as capi;
use keelgen_support::catalog::Catalog;
use keelgen_support::document::Document;
use keelgen_support::{Options, Path, Step, UnknownFields};
use serde_json::{Value, json};

use super::value::Evaluated;
use crate::common::{Id, Object};
use crate::pipeline::load::Slot;
use crate::providers;

/// In kubeadm's v1beta1, Go's encoder writes each of these objects whenever its parent exists.
const ALWAYS_WRITTEN: [(&str, &[&str]); 4] = [
    ("/clusterConfiguration", &["etcd", "networking", "apiServer", "controllerManager", "scheduler", "dns"]),
    ("/initConfiguration", &["nodeRegistration", "localAPIEndpoint"]),
    ("/joinConfiguration", &["nodeRegistration", "discovery"]),
    ("/joinConfiguration/controlPlane", &["localAPIEndpoint"]),
];

/// The fields of a control plane that affect boot data, and that Cluster API takes from the topology alone.
const FIXED: [&str; 5] =
    ["version", "replicas", "machineTemplate.metadata", "machineTemplate.taints", "machineTemplate.spec.taints"];

pub(super) struct Template {
    object: Object<Document>,
    /// The template as a management cluster would store it, which is what the patches are written for. A part of it is
    /// copied into `object` only if a patch needs it, so that no default is taken for something that the user wrote.
    stored: Value,
    edits: Edits,
}

impl Template {
    /// The template in the API version that `slot` refers to.
    pub fn new(
        config: &Object<&Document>,
        slot: &Slot,
        catalog: &Catalog<'_>,
        problems: &mut Problems,
    ) -> Option<Self> {
        let mut object = config.with(config.value.clone());
        let mut edits = Edits { template: config.id.to_string(), ..Edits::default() };
        let wanted = slot.template.as_ref().and_then(|it| it.api_version.as_deref());
        if let Some(wanted) = wanted.filter(|wanted| *wanted != config.value.api_version())
            && let Some(conversions) = providers::conversions_for(&config.value.value)
        {
            match conversions.convert(&config.value.value, wanted.rsplit('/').next().unwrap_or_default()) {
                Ok(converted) => edits.conversion = Some(converted.map(|value| object.value.value = value)),
                Err(report) => {
                    problems.add_report(&config.origin.hidden(), report, "");
                    return None;
                }
            }
        }
        Some(Self { stored: as_stored(&object, catalog), object, edits })
    }

    pub fn id(&self) -> &Id {
        &self.object.id
    }

    /// `place` is where the value is computed, and `cause` names the patch.
    pub fn apply(
        &mut self,
        written: &capi::JsonPatch,
        new: Evaluated,
        place: &Origin,
        cause: String,
    ) -> Result<(), String> {
        let pointer = PointerBuf::parse(&written.path).map_err(|_| "the path is not a JSON Pointer")?;
        let (path, copied) = self.follow(&pointer, written.op == capi::Operation::Add);
        let edit = |path, source: &Origin, is_copy, secret| Edit {
            path,
            document: source.document,
            source: source.path.clone(),
            is_copy,
            secret,
            cause: cause.clone(),
        };
        self.edits.list.extend(copied.map(|copied| edit(copied, place, false, false)));
        let Evaluated { value, original, secret } = new;
        let operation = match written.op {
            capi::Operation::Add => PatchOperation::Add(AddOperation { path: pointer, value }),
            capi::Operation::Replace => PatchOperation::Replace(ReplaceOperation { path: pointer, value }),
            _ => PatchOperation::Remove(RemoveOperation { path: pointer }),
        };
        let document = &mut self.object.value.value;
        if json_patch::patch(document, &[operation]).is_err() {
            let prefixes = (1..=path.0.len()).map(|end| Path(path.0[..end].to_vec()));
            let absent = prefixes.into_iter().find(|prefix| prefix.find(document).is_none_or(Value::is_null));
            let op = written.op.as_str();
            return Err(format!("`{op}` needs {}, which the template does not have", absent.unwrap_or(path)));
        }
        self.edits.list.push(edit(path, original.as_ref().unwrap_or(place), original.is_some(), secret));
        Ok(())
    }

    /// Converts `pointer` to a path, and copies what is missing on the way from the stored template. Returns the path,
    /// and that of the copy.
    fn follow(&mut self, pointer: &PointerBuf, is_addition: bool) -> (Path, Option<Path>) {
        let mut copied = None;
        let (document, mut path) = (&mut self.object.value.value, Path::default());
        for token in pointer.tokens() {
            let (name, parent) = (token.decoded(), path.clone());
            let length = parent.find(document).and_then(Value::as_array).map(Vec::len);
            path.0.push(length.map_or(Step::Field(name.to_string()), |end| Step::Index(name.parse().unwrap_or(end))));
            let is_needed = !is_addition || path.0.len() < pointer.count();
            if is_needed
                && !self.edits.list.iter().any(|edit| path.0.starts_with(&edit.path.0))
                && let Some(stored) = path.find(&self.stored)
                && let Some(Value::Object(fields)) = parent.find_mut(document)
                && fields.get(&*name).is_none_or(Value::is_null)
            {
                fields.insert(name.into_owned(), stored.clone());
                copied.get_or_insert_with(|| path.clone());
            }
        }
        (path, copied)
    }

    /// The patched template, whose places lead back to the patches.
    pub fn finish(self, problems: &mut Problems) -> Object<Document> {
        let Self { mut object, stored, edits } = self;
        if let Some(spec) = object.value.value.get_mut("spec").filter(|_| object.id.kind.starts_with("Kubeadm")) {
            drop_empty_lists(spec);
        }
        object.origin = object.origin.patched(edits);
        for names in FIXED.iter().filter(|_| object.id.is_control_plane()) {
            let place = object.origin.at(&object.id.spec_path()).member(names);
            let (Some((Step::Field(name), parent)), before) = (place.path.0.split_last(), place.path.find(&stored))
            else {
                continue;
            };
            if let Some(Value::Object(fields)) = Path(parent.to_vec()).find_mut(&mut object.value.value)
                && fields.get(name).is_some_and(|now| Some(now) != before)
            {
                problems.warn(&place, "has no effect, as Cluster API lets no patch change this field");
                fields.remove(name);
                fields.extend(before.map(|before| (name.clone(), before.clone())));
            }
        }
        object
    }
}

/// Classes add empty lists for later patches to append to. The kubeadm provider's webhook removes those that stay
/// empty, except `taints`, where an empty list has a meaning.
fn drop_empty_lists(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, value| name == "taints" || value.as_array().is_none_or(|items| !items.is_empty()));
            fields.values_mut().for_each(drop_empty_lists);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_empty_lists),
        _ => {}
    }
}

fn as_stored(object: &Object<Document>, catalog: &Catalog<'_>) -> Value {
    let options = Options::default().schema_only(true).unknown_fields(UnknownFields::Warn);
    let verdict = catalog.validate(object.value.clone(), &options).verdict;
    let mut stored = verdict.and_then(|verdict| verdict.value).unwrap_or_else(|| object.value.value.clone());
    if !object.id.kind.starts_with("Kubeadm") || !object.value.api_version().ends_with("/v1beta1") {
        return stored;
    }
    let imply = |parent: Option<&mut Value>, name: &str, value: Value| {
        if let Some(Value::Object(fields)) = parent {
            fields.entry(name).or_insert(value);
        }
    };
    for (parent, names) in ALWAYS_WRITTEN {
        for name in names {
            imply(object.id.config_path().find_mut(&mut stored).and_then(|it| it.pointer_mut(parent)), name, json!({}));
        }
    }
    // These are the defaults of a webhook.
    if let Some(spec) = object.id.spec_path().find_mut(&mut stored).filter(|_| object.id.is_control_plane()) {
        imply(Some(spec), "rolloutStrategy", json!({}));
        imply(spec.pointer_mut("/rolloutStrategy"), "type", json!("RollingUpdate"));
        imply(spec.pointer_mut("/rolloutStrategy"), "rollingUpdate", json!({}));
        imply(spec.pointer_mut("/rolloutStrategy/rollingUpdate"), "maxSurge", json!(1));
    }
    stored
}
