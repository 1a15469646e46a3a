//! AKS nodes. Their image has a controller that provisions them from a `Configuration`, which the boot data delivers.

mod fill;
mod kubelet;
mod preview;
mod read;

use keelgen_aksnodeconfig::ProtoJson;
use keelgen_aksnodeconfig::aksnodeconfig::v1::Configuration;
use keelgen_support::proto::Style;
use serde_json::Value;

pub(crate) use read::{Draft, Surroundings};

use keelgen_boot::Hidden;
use keelgen_boot::plan::{Handover, Launch, PrivateFile};

/// What the VM's CustomScript extension runs, so that Azure learns how provisioning ended.
pub(crate) const CSE_COMMAND: &str = "/opt/azure/containers/aks-node-controller provision-wait";

const CONFIG_PATH: &str = "/opt/azure/containers/aks-node-controller-config.json";
const FEATURES_PATH: &str = "/opt/azure/containers/enabled_features.sh";

keelgen_boot::named! {
    /// The age of an AKS node's image, which decides what it reads and how it is started.
    pub enum AksEra {
        /// It takes a configuration of version `v0`.
        January2025 = "2025-01",
        /// It takes a configuration of version `v1`.
        August2026 = "2026-08",
    }
}

keelgen_boot::named! {
    /// One of the things that are rendered for an AKS node.
    pub enum AksPart {
        /// The data that it boots from.
        CustomData = "custom-data",
        /// The command for its CustomScript extension.
        Cse = "cse",
        /// The JSON inside the custom data, secrets included.
        Config = "config",
        /// The files that it will derive, with secrets hidden.
        Preview = "preview",
    }
}

impl AksEra {
    fn version(self) -> &'static str {
        match self {
            Self::January2025 => "v0",
            Self::August2026 => "v1",
        }
    }
}

/// A configuration that is complete and valid for its era.
pub(crate) struct Node {
    config: Configuration,
    era: AksEra,
}

impl Node {
    /// The configuration as nodes of its era get it.
    pub fn json(&self) -> Result<String, String> {
        let style = Style::default().proto_names(true);
        let json = match self.era {
            AksEra::January2025 => self.config.to_json_with(style.enum_numbers(true)).map(|json| json.to_string()),
            AksEra::August2026 => self.config.to_json_with(style).map(|json| format!("{json:#}")),
        };
        json.map_err(|report| report.to_string())
    }

    pub fn plan(&self) -> Result<Handover, String> {
        let config = PrivateFile { path: CONFIG_PATH, text: Hidden(self.json()?) };
        let launch = (self.era == AksEra::August2026)
            .then_some(Launch { before: include_str!("preload.sh"), after: include_str!("launch.sh") });
        Ok(Handover { files: [config].into_iter().chain(self.features_file()).collect(), launch })
    }

    /// The rules let through only names and values that need no quotes.
    fn features_file(&self) -> Option<PrivateFile> {
        let text: String = self.config.enabled_features.iter().map(|(key, value)| format!("{key}={value}\n")).collect();
        (!text.is_empty()).then_some(PrivateFile { path: FEATURES_PATH, text: Hidden(text) })
    }
}

/// The fields of a message that are set, by their names in the .proto file.
fn fields_of(message: &impl ProtoJson) -> Value {
    let json = message.to_json_with(Style::default().proto_names(true));
    json.map(|json| keelgen_support::json::of(&json)).unwrap_or_default()
}

/// The value at `path`, whose names are joined by dots. It is null if there is none.
fn lookup<'a>(fields: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(fields, |value, name| &value[name])
}

/// Sets the value at `path`, unless something on the way is no object.
fn assign<'a>(fields: &mut Value, path: impl IntoIterator<Item = &'a str>, value: Value) -> Option<()> {
    let place = path.into_iter().try_fold(fields, |parent, name| {
        if parent.is_null() {
            *parent = Value::Object(serde_json::Map::new());
        }
        Some(parent.as_object_mut()?.entry(name).or_insert(Value::Null))
    })?;
    *place = value;
    Some(())
}
