//! The frp client, which publishes the API server through a server that someone else runs.

use keelgen_boot::{Content, File, Role, yaml};
use serde_json::{Value, json};

use super::job::Job;
use crate::common::{filled, range};

const IMAGE: &str = "snowdreamtech/frpc:0.51.3";
/// What k0s takes if its config names none.
const SERVICE_RANGE: &str = "10.96.0.0/12";

impl Job<'_> {
    /// The manifest that k0s applies, if tunneling is on.
    pub(super) fn tunnel(&mut self, cluster_config: Option<&Value>) -> Option<File> {
        let (tunneling, origin) = (self.config.spec.tunneling.as_ref()?, self.config.origin.field("tunneling"));
        if tunneling.enabled != Some(true) {
            return None;
        }
        let missing = "needs `serverAddress`, as only a management cluster can detect the frp server's address";
        let address = self.problems.accept(&origin, filled(&tunneling.server_address).ok_or(missing));
        let services = cluster_config.and_then(|config| config.pointer("/spec/network/serviceCIDR")?.as_str());
        let service = range::parse(services.filter(|text| !text.is_empty()).unwrap_or(SERVICE_RANGE)).ok();
        // The API server has the first address of the range.
        let service = service.map(|services| range::with_last_byte(services.network(), |byte| byte | 1));
        let fault = "the tunnel needs the API's service address, so this must be a CIDR range";
        let service =
            self.problems.accept(&self.config.origin.field("k0s.spec.network.serviceCIDR"), service.ok_or(fault));
        let exposure = match tunneling.mode.as_ref().is_some_and(|mode| mode.as_str() == "proxy") {
            true => format!("type = tcpmux\ncustom_domains = {}\nmultiplexer = httpconnect", self.endpoint()?.host()),
            false => "type = tcp\nremote_port = 6443".to_owned(),
        };
        let token = self.frp_token();
        let token = self.problems.accept(&origin, token)?;
        let settings = format!(
            "[common]\nauthentication_method = token\nserver_addr = {}\nserver_port = {}\ntoken = {token}\n\n\
             [kube-apiserver]\nlocal_ip = {}\nlocal_port = 443\n{exposure}\n",
            address?, tunneling.server_node_port?, service?,
        );
        let manifest = objects(&settings).map(|object| format!("---\n{}", yaml::to_string(&object))).concat();
        let path = self.data_file("manifests/k0smotron-tunneling/manifest.yaml");
        Some(File::new(path, 0o600, Content::Literal(manifest)))
    }

    fn frp_token(&mut self) -> Result<String, String> {
        let id = &self.node.cluster.id;
        let name = format!("{}-frp-token", id.name);
        if self.node.role == Role::Init && self.secrets.can_make() {
            self.secrets.make_uuid(id, "frp-token")?;
        }
        let token = String::from_utf8_lossy(self.secrets.value(&name, id.namespace.as_deref(), "value")?);
        // frp reads its settings as a Go template, and then as INI.
        let is_plain = |c: char| c.is_ascii_graphic() && !"\"'`\\{".contains(c);
        let token = Some(token.trim()).filter(|token| !token.is_empty() && token.chars().all(is_plain));
        let fault = format!("the Secret {name:?} must hold one word of ASCII, without quotes, `\\` or `{{`");
        token.map(str::to_owned).ok_or(fault)
    }
}

fn objects(settings: &str) -> [Value; 2] {
    let metadata = |name: &str| json!({"name": name, "namespace": "kube-system"});
    let labels = json!({"app": "frpc"});
    let tolerate =
        |role| json!({"key": format!("node-role.kubernetes.io/{role}"), "operator": "Exists", "effect": "NoSchedule"});
    let pod = json!({
        "containers": [{
            "name": "frpc",
            "image": IMAGE,
            "imagePullPolicy": "IfNotPresent",
            "volumeMounts": [{"name": "frpc-config", "mountPath": "/etc/frp/frpc.ini", "subPath": "frpc.ini"}],
        }],
        "volumes": [{"name": "frpc-config", "configMap": {"name": "frpc-config"}}],
        // k0s changed the name of its controllers' taint.
        "tolerations": [tolerate("master"), tolerate("control-plane")],
    });
    [
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata("frpc-config"), "data": {"frpc.ini": settings}}),
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata("frpc"), "spec": {
            "replicas": 1,
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": pod},
        }}),
    ]
}
