//! Renders AKS nodes, and the requests for managed clusters.

use keelgen_boot::format::{self, Format};
use keelgen_boot::values::{ClusterId, Role};
use keelgen_boot::{Hidden, Problems};
use keelgen_secrets::Secrets;
use keelgen_support::document::{Diagnostic, Severity};

use super::offers::{Offer, Subject};
use super::select::file_stem;
use super::{Attachment, Options, Output, Rendered, check_size};
use crate::aks::{AksPart, CSE_COMMAND, Draft, Node, Surroundings};
use crate::azure::ManagedCluster;
use crate::manifests::Id;
use crate::{Cloud, Wrap};

const EXTENSION: &str = "a CustomScript 2.0 extension of Microsoft.Azure.Extensions";

pub(super) struct Run<'a> {
    pub clusters: &'a [ManagedCluster<'a>],
    pub options: &'a Options,
    pub secrets: &'a Secrets,
    pub rendered: &'a mut Rendered,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    pub problems: &'a mut Problems,
}

impl Run<'_> {
    pub fn render(&mut self, offer: &Offer<'_>) {
        let (stem, request) = match offer.subject {
            Subject::Node(draft) => return self.node(&offer.id, draft),
            Subject::Cluster(cluster) => {
                if let Some(needs) = cluster.prerequisites().filter(|_| !self.options.arm_update) {
                    let id = cluster.id;
                    self.rendered.leave(format!("Create {needs}. Then send the request of {id}, before its pools'."));
                }
                (format!("{}-cluster", cluster.id.name), cluster.request(self.options, self.problems))
            }
            Subject::Pool(cluster, pool) => {
                let stem = format!("{}-{}-pool", cluster.id.name, pool.id.name);
                (stem, cluster.pool_request(pool, self.options, self.problems))
            }
        };
        self.attach(&offer.id, "ARM request", &stem, "json", format!("{request:#}\n"));
    }

    /// Warns of each flag that none of `offers` reads. They are all that is rendered.
    pub fn warn_of_unused_flags(&mut self, offers: &[&Offer<'_>]) {
        let (options, has_node) = (self.options, offers.iter().any(|offer| offer.is_node()));
        let has_data = !self.rendered.outputs.is_empty();
        let flags = [
            ("--node-name", options.node_name.is_some()),
            ("--token-ttl", options.token_ttl.is_some()),
            ("--join-endpoint", options.join_endpoint.is_some()),
            ("--join-timeout", options.join_timeout.is_some()),
            ("--uninitialized-taint", options.uninitialized_taint),
            ("--on-error", options.on_error.is_some()),
            ("--instance-data", options.instance_data.is_some()),
            ("--endpoint", options.endpoint.is_some() && !has_node),
            ("--join-token-file", options.join_token.is_some() && !has_node),
            ("--format", options.format.is_some() && !has_data),
            ("--wrap", options.wrap != Wrap::Plain && !has_data),
            ("--cloud", options.cloud.is_some() && !has_data),
        ];
        self.problems.warn_of_unused_flags("what is rendered for AKS", &flags);
    }

    fn node(&mut self, id: &Id, draft: &Draft<'_>) {
        let options = self.options;
        if self.clusters.len() > 1 {
            let message = format!("nothing ties {id} to one of the control planes; pick one with --cluster-name");
            return self.problems.error(&draft.origin, message);
        }
        let around = Surroundings { cluster: self.clusters.first(), options, secrets: self.secrets };
        if draft.awaits_endpoint(&around) {
            let reason = "the control plane has no endpoint until Azure has made the cluster; give --endpoint HOST:443";
            return match options.all {
                true => self.rendered.leave(format!("Render {id} later: {reason}.")),
                false => self.problems.error(&draft.origin, reason),
            };
        }
        let Some(node) = draft.complete(&around, self.diagnostics, self.problems) else { return };
        let parts = match options.aks_part {
            Some(part) => vec![part],
            None if options.all => vec![AksPart::CustomData, AksPart::Cse, AksPart::Preview],
            None => vec![AksPart::CustomData],
        };
        for part in parts {
            let outcome = self.part(id, &node, part);
            self.problems.accept(&draft.origin, outcome);
        }
    }

    fn part(&mut self, id: &Id, node: &Node, part: AksPart) -> Result<(), String> {
        let (what, ending, text) = match part {
            AksPart::CustomData => return self.custom_data(id, node),
            AksPart::Cse => ("CSE command", "cse.txt", format!("{CSE_COMMAND}\n")),
            AksPart::Config => ("node configuration", "config.json", node.json()? + "\n"),
            AksPart::Preview => ("preview", "preview.txt", node.preview()?),
        };
        self.attach(id, what, &format!("{}-{}", id.name, Role::Worker), ending, text);
        Ok(())
    }

    fn custom_data(&mut self, id: &Id, node: &Node) -> Result<(), String> {
        let (options, role) = (self.options, Role::Worker);
        let format = options.format.unwrap_or(Format::CloudConfig);
        let (data, ending) = format::write_handover(format, &node.plan()?, self.problems);
        for cloud in [Cloud::Azure].into_iter().chain(options.cloud) {
            let what = format!("the custom data of {id}");
            check_size(&what, data.as_bytes(), format, options.wrap, Some(cloud), self.problems);
        }
        let name = options.cluster_name.as_deref();
        let cluster = self.clusters.first().map_or_else(|| ClusterId::named(name), |it| it.cluster_id.clone());
        let file_name = self.free_name(&format!("{}-{role}", id.name), &format!("{ending}{}", options.wrap.suffix()));
        let data = Hidden(options.wrap.apply(data.as_bytes(), format, &id.name.to_lowercase(), &cluster));
        self.rendered.outputs.push(Output { config: id.to_string(), role, machine: None, format, file_name, data });

        let task = format!(
            "Give each AKS VM its data in base64 as osProfile.customData, and {EXTENSION} whose \
             protectedSettings.commandToExecute is `{CSE_COMMAND}`."
        );
        self.diagnostics.extend((!options.all).then(|| Diagnostic::new(Severity::Note, &task)));
        self.rendered.leave(task);
        Ok(())
    }

    fn attach(&mut self, id: &Id, what: &'static str, stem: &str, ending: &str, text: String) {
        let file_name = self.free_name(&file_stem(stem), ending);
        let attachment = Attachment { config: id.to_string(), what, file_name, data: Hidden(text.into_bytes()) };
        self.rendered.attachments.push(attachment);
    }

    /// Objects in two namespaces may have one name.
    fn free_name(&self, stem: &str, ending: &str) -> String {
        let Rendered { outputs, attachments, .. } = &*self.rendered;
        let taken = || outputs.iter().map(|it| &it.file_name).chain(attachments.iter().map(|it| &it.file_name));
        let mut names = [format!("{stem}.{ending}")].into_iter().chain((2..).map(|it| format!("{stem}-{it}.{ending}")));
        names.find(|name| taken().all(|other| other != name)).unwrap_or_default()
    }
}
