//! The CRDs that a crate holds as JSON, for `CustomResourceExt`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use keelgen_model::{Api, Kind, WrittenSchema, maturity};
use keelgen_support::parallel;
use serde_json::Value;

use crate::ir::Module;
use crate::words::snake_case;

/// The file name is built from sanitized names, because the CRD's own names could contain anything.
pub(super) fn crd_file_name(module: &Module<'_>, kind: &Kind) -> String {
    format!("{}.{}.json", snake_case(&kind.name), module.path[0])
}

/// A version of each CRD that the modules have, by the name of the CRD's file.
fn crds<'m>(modules: &[Module<'m>]) -> BTreeMap<String, &'m Kind> {
    let mut crds = BTreeMap::new();
    for module in modules {
        let kinds = module.apis.iter().filter_map(|api| api.kind.as_ref()).filter(|kind| !kind.is_bound);
        crds.extend(kinds.map(|kind| (crd_file_name(module, kind), kind)));
    }
    crds
}

/// The names of the files in `src/crds`.
pub(crate) fn crd_file_names(modules: &[Module<'_>]) -> Vec<String> {
    crds(modules).into_keys().collect()
}

/// The text of each CRD, by the name of its file. It has all the versions in `apis`, even those that get no Rust types.
pub(crate) fn crd_files<'m>(modules: &[Module<'m>], apis: &'m [Api]) -> BTreeMap<String, String> {
    let mut versions: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for api in apis {
        if let Some(kind) = api.kind.as_ref().filter(|kind| !kind.is_bound) {
            versions.entry((kind.group(), &kind.name)).or_default().push((kind, &api.written));
        }
    }
    let merge = |versions: &[(&'m Kind, &'m WrittenSchema)]| {
        // Versions from separate files may each be marked as the storage version, but a CRD can have only one.
        let stored = versions
            .iter()
            .map(|(kind, _)| *kind)
            .max_by_key(|kind| (kind.entry["storage"] == true, maturity(kind.version())))?;
        let entry = |&(kind, schema): &(&'m Kind, &'m WrittenSchema)| {
            let storage = Json::Flag(kind.version() == stored.version());
            let schema = Json::Object([("openAPIV3Schema", Json::Whole(schema.json()))].into());
            Json::with(&kind.entry, [("schema", schema), ("storage", storage)])
        };
        let spec = Json::with(&stored.crd["spec"], [("versions", Json::List(versions.iter().map(entry).collect()))]);
        let crd = Json::with(&stored.crd, [("spec", spec)]);
        let mut text = Vec::new();
        let mut writer =
            serde_json::Serializer::with_formatter(&mut text, serde_json::ser::PrettyFormatter::with_indent(b" "));
        serde::Serialize::serialize(&crd, &mut writer).ok()?;
        String::from_utf8(text).ok().map(|text| text + "\n")
    };
    let file =
        |(name, kind): &(String, &'m Kind)| Some((name.clone(), merge(versions.get(&(kind.group(), &kind.name))?)?));
    parallel::map(&Vec::from_iter(crds(modules)), file).into_iter().flatten().collect()
}

/// JSON that is assembled from borrowed parts, to avoid copying them.
#[derive(serde::Serialize)]
#[serde(untagged)]
enum Json<'a> {
    Whole(Cow<'a, Value>),
    Flag(bool),
    List(Vec<Self>),
    Object(BTreeMap<&'a str, Self>),
}

impl<'a> Json<'a> {
    fn with<const N: usize>(object: &'a Value, members: [(&'a str, Self); N]) -> Self {
        let own = object
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| (key.as_str(), Self::Whole(Cow::Borrowed(value))));
        Self::Object(own.chain(members).collect())
    }
}
