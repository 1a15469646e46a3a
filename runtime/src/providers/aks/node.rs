//! Renders an AKS node: its custom data, and the other parts that `--show` can ask for.

use std::rc::Rc;

use keelgen_aksnodeconfig::ProtoJson;
use keelgen_aksnodeconfig::aksnodeconfig::v1::Configuration;
use keelgen_boot::{ClusterId, Handover, Hidden, Launch, PrivateFile, Problems};
use keelgen_secrets::Secrets;
use keelgen_support::document::{Diagnostic, Severity};
use keelgen_support::proto::Style;

use super::cluster::ManagedCluster;
use super::{fill, preview};
use crate::common::{Config, Id, Manifest, Node, Product, Subject};
use crate::options::{AksEra, AksPart};

/// What the VM's CustomScript extension runs, so that Azure learns how provisioning ended.
const CSE_COMMAND: &str = "/opt/azure/containers/aks-node-controller provision-wait";

const CONFIG_PATH: &str = "/opt/azure/containers/aks-node-controller-config.json";
const FEATURES_PATH: &str = "/opt/azure/containers/enabled_features.sh";

/// A node's configuration, which may lack what its cluster or the flags can tell.
pub(crate) struct AksNode {
    /// Its manifest's ID, made unique.
    pub id: Id,
    pub manifest: Manifest<Configuration>,
    /// The clusters that it may belong to.
    pub clusters: Vec<Rc<ManagedCluster>>,
}

impl Config for AksNode {
    fn subject(&self) -> Subject {
        Subject::AksNode
    }

    fn awaits(&self, node: &Node<'_>) -> Option<String> {
        let [cluster] = self.clusters.as_slice() else { return None };
        let has_own = self.manifest.spec.api_server_config.as_ref().is_some_and(|it| !it.api_server_name.is_empty());
        let reason = "the control plane has no endpoint until Azure has made the cluster; give --endpoint HOST:443";
        (!has_own && cluster.endpoint().is_none() && node.options.endpoint.is_none()).then(|| reason.to_owned())
    }

    fn render(&self, node: &Node<'_>, secrets: &mut Secrets, problems: &mut Problems) -> Option<Vec<Product>> {
        let (origin, options, cluster) = (&self.manifest.origin, node.options, self.clusters.first().map(Rc::as_ref));
        if self.clusters.len() > 1 {
            let message =
                format!("nothing ties {} to one of the control planes; pick one with --cluster-name", self.id);
            return problems.accept(origin, Err(message));
        }
        let (config, era) = fill::complete(&self.manifest, cluster, node, secrets, problems)?;
        let cluster =
            cluster.map_or_else(|| ClusterId::named(options.cluster_name.as_deref()), |it| it.cluster_id.clone());
        let document =
            |what, ending, text| Product::Document { what, stem: format!("{}-worker", self.id.name), ending, text };
        let render = |part| match part {
            AksPart::CustomData => Ok(Product::Handover(handover(&config, era)?, cluster.clone())),
            AksPart::Cse => Ok(document("CSE command", "cse.txt", format!("{CSE_COMMAND}\n"))),
            AksPart::Config => Ok(document("node configuration", "config.json", json(&config, era)? + "\n")),
            AksPart::Preview => preview::of(&config, era).map(|text| document("preview", "preview.txt", text)),
        };
        let parts = match options.aks_part {
            Some(part) => vec![part],
            None if options.all => vec![AksPart::CustomData, AksPart::Cse, AksPart::Preview],
            None => vec![AksPart::CustomData],
        };
        if !options.all {
            problems.extend(self.remaining(node).into_iter().map(|task| Diagnostic::new(Severity::Note, task)));
        }
        problems.accept(origin, parts.into_iter().map(render).collect::<Result<_, String>>())
    }

    fn remaining(&self, node: &Node<'_>) -> Vec<String> {
        let task = format!(
            "Give each AKS VM its data in base64 as osProfile.customData, and a CustomScript 2.0 extension of \
             Microsoft.Azure.Extensions whose protectedSettings.commandToExecute is `{CSE_COMMAND}`."
        );
        if node.options.aks_part.is_none_or(|part| part == AksPart::CustomData) { vec![task] } else { Vec::new() }
    }
}

/// The configuration as nodes of its era get it.
fn json(config: &Configuration, era: AksEra) -> Result<String, String> {
    let style = Style::default().proto_names(true);
    let json = match era {
        AksEra::January2025 => config.to_json_with(style.enum_numbers(true)).map(|json| json.to_string()),
        AksEra::August2026 => config.to_json_with(style).map(|json| format!("{json:#}")),
    };
    json.map_err(|report| report.to_string())
}

fn handover(config: &Configuration, era: AksEra) -> Result<Handover, String> {
    let mut files = vec![PrivateFile { path: CONFIG_PATH, text: Hidden(json(config, era)?) }];
    // The rules allow only names and values that need no quotes.
    let features: String = config.enabled_features.iter().map(|(key, value)| format!("{key}={value}\n")).collect();
    if !features.is_empty() {
        files.push(PrivateFile { path: FEATURES_PATH, text: Hidden(features) });
    }
    let launch = Launch { before: include_str!("preload.sh"), after: include_str!("launch.sh") };
    Ok(Handover { files, launch: (era == AksEra::August2026).then_some(launch) })
}
