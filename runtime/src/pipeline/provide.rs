//! The sixth stage: tells a provider about each node, and collects its outputs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use keelgen_boot::{ClusterId, Endpoint, Format, Origin, Problems, Role, jinja};
use keelgen_secrets::{InitNode, Secrets};
use keelgen_support::names;

use super::format::Label;
use super::load::Manifests;
use super::select::{Choice, Menu, Target, file_stem};
use super::{history, patch};
use crate::common::{Cluster, Id, Inputs, Node, Product, Registration, Shared, Taint};
use crate::inventory::Machine;
use crate::options::Options;
use crate::rendered::Rendered;

pub(super) const UNINITIALIZED: &str = "node.cluster.x-k8s.io/uninitialized";

/// What the choices of one render have in common.
pub(super) struct Run<'a> {
    pub manifests: &'a Manifests<'a>,
    pub menu: &'a Menu<'a>,
    /// For each cluster so far, what its configs tell each other, and the config of its control plane.
    pub shared: HashMap<Option<&'a Id>, (Rc<Shared>, Option<&'a Target<'a>>)>,
    pub options: &'a Options,
    pub secrets: &'a mut Secrets,
    pub rendered: &'a mut Rendered,
    pub problems: &'a mut Problems,
    pub taken: Taken,
}

/// What only one node can have, and an earlier one has got.
#[derive(Default)]
pub(super) struct Taken {
    machine_names: BTreeSet<(ClusterId, String)>,
    /// The object of each cluster's init node.
    init_nodes: BTreeMap<ClusterId, String>,
    /// The role and the name of what got the join token of `--join-token-file`, if that admits only one node.
    join_token: Option<(Role, String)>,
}

impl<'a> Run<'a> {
    /// The outputs of every machine of `choice`.
    pub fn provide(&mut self, choice: &'a Choice<'a>) -> Vec<(Product, Label<'a>)> {
        let (&Choice { target, role, .. }, options) = (choice, self.options);
        let (config, mut outputs) = (&target.config, Vec::new());
        let machines = self.machines(choice);
        if machines.is_empty() || (choice.listed.is_empty() && !self.claim_join_token(choice, &choice.id.to_string())) {
            return outputs;
        }
        patch::report_skipped(&target.id, &target.used, options, self.problems);
        if options.join_endpoint.is_some() && target.is_bootstrap() && !config.has_join_api() {
            self.problems.warn(&Origin::default(), format!("--join-endpoint has no effect on {}", target.id));
        }
        let (shared, control_plane) = self.shared(target);
        let (cluster, registration) = (self.cluster(target, control_plane), self.registration(choice));
        let mut node = Node {
            role,
            name: None,
            roles: &target.used.roles,
            owners: &target.used.owners,
            registration: registration.clone(),
            version: target.version(options, self.problems),
            cluster: &cluster,
            shared: &shared,
            format: options.format.or(config.format()).unwrap_or(Format::CloudConfig),
            options,
            inputs: Inputs(self.manifests.documents),
        };
        for (position, machine) in machines.iter().enumerate() {
            node.name = machine.as_deref().or(options.node_name.as_deref());
            let listed = choice.listed.get(position).copied();
            if let Some(listed) = listed {
                node.registration = registration.clone().with(listed);
                if !self.claim_join_token(choice, &listed.name) {
                    continue;
                }
            }
            match config.awaits(&node) {
                Some(reason) if !options.all => self.problems.error(&target.origin, reason),
                Some(reason) => {
                    let role = if target.is_bootstrap() { format!(" as {role}") } else { String::new() };
                    let what = listed.map_or_else(|| target.id.to_string(), |it| format!("--node-name {}", it.name));
                    self.rendered.add_task(format!("Render {what}{role} later: {reason}."));
                }
                None => {
                    self.check(choice, &node);
                    let Some(products) = config.render(&node, self.secrets, self.problems) else { continue };
                    for task in config.remaining(&node) {
                        self.rendered.add_task(task);
                    }
                    let label = self.label(choice, &node, machine.clone(), listed);
                    outputs.extend(products.into_iter().map(|product| (product, label.clone())));
                }
            }
        }
        outputs
    }

    /// The machines that get data of their own, or a single `None` if one output serves them all.
    fn machines(&mut self, choice: &Choice<'_>) -> Vec<Option<String>> {
        let Choice { target: Target { id, config, .. }, role, machines, .. } = choice;
        if !choice.listed.is_empty() {
            return choice.listed.iter().map(|machine| Some(machine.name.clone())).collect();
        }
        if !config.is_per_machine() {
            return vec![None];
        }
        if let Some(name) = &self.options.node_name {
            return vec![Some(name.clone())];
        }
        let names = machines.names(*role, self.problems);
        if self.options.all {
            if names.is_empty() && (*role != Role::ControlPlane || self.options.role.is_some()) {
                self.rendered
                    .add_task(format!("No replica uses {id} as {role}; to add a machine, render it with --node-name."));
            }
            return names.into_iter().map(Some).collect();
        }
        let first = names.first().cloned().or_else(|| machines.first(*role)).unwrap_or_else(|| id.name.clone());
        if names.len() > 1 {
            let message = format!("this data is for {first} alone; give --node-name or --all for the other machines");
            self.problems.warn(&Origin::default(), message);
        }
        vec![Some(first)]
    }

    /// Returns false if `id` must be left out, because an earlier node has the token that admits only one.
    fn claim_join_token(&mut self, Choice { target, role, .. }: &Choice<'_>, id: &str) -> bool {
        if *role == Role::Init || !target.config.has_single_use_tokens() || self.options.join_token.is_none() {
            return true;
        }
        let Some((holder_role, holder)) = &self.taken.join_token else {
            self.taken.join_token = Some((*role, id.to_owned()));
            return true;
        };
        if role == holder_role {
            self.problems
                .warn(&Origin::default(), format!("{id} gets no data, as the join token admits only one node"));
            let reason = format!("each admits one node, and {holder} has this one");
            self.rendered.add_task(format!("Render {id} as {role} with a join token of its own: {reason}."));
        } else {
            let message = "a join token admits one node, in the role that it was issued for; give --role";
            self.problems.error(&Origin::default(), message);
        }
        false
    }

    /// The cluster of `target`, with the flags applied.
    fn cluster(&mut self, target: &Target<'a>, control_plane: Option<&Target<'_>>) -> Cluster {
        let (object, options) = (target.used.cluster, self.options);
        if object.is_none() && target.is_bootstrap() && !self.manifests.clusters.is_empty() {
            let message = format!("nothing ties {} to one of the Clusters; pick one with --cluster-name", target.id);
            self.problems.error(&target.origin, message);
        }
        let own_endpoint = || {
            let (host, port, origin) = object?.value.endpoint.as_ref()?;
            self.problems.accept(origin, Endpoint::new(host, *port))
        };
        Cluster {
            id: target.cluster_id(options),
            is_declared: object.is_some(),
            endpoint: options.endpoint.clone().or_else(own_endpoint),
            network: object.and_then(|cluster| cluster.value.spec.cluster_network.clone()).unwrap_or_default(),
            control_plane: object.and_then(|cluster| cluster.value.control_plane.clone()),
            control_plane_version: control_plane.and_then(|peer| peer.version(options, self.problems)),
            origin: object.map(|cluster| cluster.origin.clone()).unwrap_or_default(),
        }
    }

    fn shared(&mut self, target: &Target<'a>) -> (Rc<Shared>, Option<&'a Target<'a>>) {
        let Some(peers) = self.menu.clusters.get(&target.cluster()).filter(|_| target.is_bootstrap()) else {
            return Default::default();
        };
        let gather = || {
            let mut shared = Shared::default();
            for peer in peers {
                for role in &peer.used.roles {
                    peer.config.share(*role, &mut shared);
                }
            }
            let controllers = peers.iter().filter(|peer| peer.used.roles != [Role::Worker]);
            (Rc::new(shared), controllers.min_by_key(|peer| peer.used.roles.first()).copied())
        };
        self.shared.entry(target.cluster()).or_insert_with(gather).clone()
    }

    fn registration(&mut self, choice: &Choice<'_>) -> Registration {
        let (mut registration, id) = (choice.target.used.registration.clone(), &choice.target.id);
        let taint = Taint::no_schedule(UNINITIALIZED);
        if self.options.uninitialized_taint && choice.role == Role::Worker && !registration.taints.contains(&taint) {
            registration.taints.push(taint);
        }
        for (key, value) in &registration.labels {
            if let Some(fault) = names::qualified_name(key).iter().chain(&names::label_value(value)).next() {
                let message = format!("the label {key:?} of the machines of {id} is invalid: {fault}");
                self.problems.error(&Origin::default(), message);
            }
        }
        if !registration.reserved_labels.is_empty() {
            let labels = Vec::from_iter(registration.reserved_labels.iter().map(String::as_str)).join(" ");
            let message = format!(
                "no kubelet may give its own Node the labels {labels}; add them to the Nodes of {id} with `kubectl label`"
            );
            self.problems.warn(&Origin::default(), message);
        }
        registration
    }

    /// Checks a bootstrap config's node against the secrets file and the other nodes.
    fn check(&mut self, choice: &Choice<'_>, node: &Node<'_>) {
        let Choice { target: Target { id, config, managed_fields, .. }, role, machines, .. } = choice;
        if !choice.target.is_bootstrap() {
            return;
        }
        history::check_endpoint(node, self.secrets, self.problems);
        let count = if choice.listed.is_empty() && config.has_single_use_tokens() { machines.count(*role) } else { 1 };
        if *role == Role::Init {
            self.claim_init(choice, node);
        } else if count > 1 && self.options.node_name.is_none() {
            let advice = "render it again for each of the others, with a token of its own";
            let message =
                format!("{count} machines use {id} as {role}, but a join token admits only one node; {advice}");
            self.problems.warn(&Origin::default(), message);
        }
        for origin in managed_fields {
            self.problems.warn(origin, "has no effect on boot data; only a management cluster acts on it");
        }
    }

    fn claim_init(&mut self, choice: &Choice<'_>, node: &Node<'_>) {
        let Target { id, origin, config, .. } = choice.target;
        let owner = choice.machines.first_group(Role::Init).map_or(id, |group| &group.id);
        let (object, cluster) = (owner.to_string(), &node.cluster.id);
        if let Some(other) = self.taken.init_nodes.insert(cluster.clone(), object.clone()) {
            let clash = format!("{other} and {object} would both be the init node of the cluster {:?}", cluster.name);
            return self.problems.error(origin, format!("{clash}; leave one out, or tie each to a Cluster of its own"));
        }
        let (name, admin_group) = (node.name.map(str::to_owned), config.admin_group(node).map(str::to_owned));
        let is_one_machine = name.is_some() || !id.is_control_plane();
        let init = InitNode { object, config: id.to_string(), name, admin_group };
        history::claim_init(init, is_one_machine, origin, node, self.secrets, self.problems);
    }

    fn label(
        &mut self,
        choice: &Choice<'a>,
        node: &Node<'_>,
        machine: Option<String>,
        listed: Option<&'a Machine>,
    ) -> Label<'a> {
        let (Choice { target, role, name, .. }, cluster) = (choice, node.cluster.id.clone());
        if let Some(machine) = &machine
            && !self.taken.machine_names.insert((cluster.clone(), machine.clone()))
        {
            let message = format!("two machines would be named {machine:?}; rename the object that asks for one");
            self.problems.error(&target.origin, message);
        }
        let is_only_cluster = self.menu.clusters.len() == 1;
        // A name that the node works out at boot cannot name a file.
        let (stem, secret_name) = match machine.as_deref().filter(|machine| !jinja::has_tags(machine)) {
            Some(machine) if is_only_cluster || listed.is_some() => (file_stem(machine), file_stem(machine)),
            Some(machine) => (file_stem(&format!("{name}-{machine}")), file_stem(machine)),
            None if target.used.roles == [*role] => (name.to_string(), name.to_string()),
            None => (name.to_string(), format!("{name}-{role}")),
        };
        let stem = if listed.is_some() { stem } else { format!("{stem}-{role}") };
        Label {
            config: target.id.to_string(),
            role: *role,
            machine,
            listed,
            format: node.format,
            stem,
            secret_name,
            cluster,
        }
    }
}
