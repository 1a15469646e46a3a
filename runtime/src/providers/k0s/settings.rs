//! What k0s makes of the ClusterConfig that the user wrote.

use keelgen_boot::Endpoint;
use serde_json::Value;

use super::job::K0s;

const API_PORT: i64 = 6443;
const JOIN_PORT: i64 = 9443;

impl K0s {
    /// The value at a JSON pointer below `spec`.
    pub(super) fn setting(&self, pointer: &str) -> &Value {
        self.spec.k0s.as_ref().and_then(|config| config.get("spec")?.pointer(pointer)).unwrap_or(&Value::Null)
    }

    fn port(&self, pointer: &str, usual: i64) -> i64 {
        self.setting(pointer).as_i64().filter(|port| *port != 0).unwrap_or(usual)
    }

    pub(super) fn api_port(&self) -> i64 {
        self.port("/api/port", API_PORT)
    }

    /// The port of the API through which controllers join.
    pub(super) fn join_port(&self) -> i64 {
        self.port("/api/k0sApiPort", JOIN_PORT)
    }

    pub(super) fn own_endpoint(&self) -> Option<Endpoint> {
        Endpoint::with_default_port(self.setting("/api/externalAddress").as_str()?, self.api_port())
    }

    fn data_source(&self) -> &str {
        self.setting("/storage/kine/dataSource").as_str().unwrap_or_default()
    }

    /// Whether the config may get settings for etcd. Any `storage` key would take `--single` off its default, SQLite.
    pub(super) fn takes_etcd_settings(&self) -> bool {
        self.data_source().is_empty() && !(self.arguments.is_single && self.setting("/storage").is_null())
    }

    /// Why a controller of this config stays the only one.
    pub(super) fn why_alone(&self) -> Option<&'static str> {
        let is_sqlite = self.data_source().is_empty() || self.data_source().starts_with("sqlite");
        let on_sqlite = self.setting("/storage/type") == "kine" && is_sqlite;
        self.arguments.is_single.then_some("runs with `--single`").or(on_sqlite.then_some("uses kine on SQLite"))
    }
}
