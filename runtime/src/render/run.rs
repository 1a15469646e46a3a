//! Renders the nodes of the providers that have bootstrap configs.

use std::collections::{BTreeMap, BTreeSet};

use keelgen_boot::format::{self, Format};
use keelgen_boot::values::{ClusterId, Role};
use keelgen_boot::{Hidden, Origin, Problems, jinja};
use keelgen_secrets::{InitNode, Secrets};
use keelgen_support::document::Document;
use keelgen_support::names;

use super::select::{self, Choice};
use super::{Options, Output, Rendered, check_size, history};
use crate::manifests::{Machines, Manifests, Target};
use crate::provider::{Node, Shared};
use crate::registration::{Registration, Taint};

const UNINITIALIZED: &str = "node.cluster.x-k8s.io/uninitialized";
const LONGEST_SECRET_NAME: usize = 253;

pub(super) struct Run<'a> {
    documents: &'a [Document],
    manifests: &'a Manifests,
    targets: &'a [Target<'a>],
    options: &'a Options,
    /// The machines that have been rendered.
    named: BTreeSet<(ClusterId, String)>,
    /// The object of each init node that has been rendered.
    init_nodes: BTreeMap<ClusterId, String>,
}

impl<'a> Run<'a> {
    pub fn new(
        documents: &'a [Document],
        manifests: &'a Manifests,
        targets: &'a [Target<'a>],
        options: &'a Options,
    ) -> Self {
        Self { documents, manifests, targets, options, named: BTreeSet::new(), init_nodes: BTreeMap::new() }
    }

    pub fn nodes(
        &mut self,
        choices: &[Choice<'a>],
        secrets: &mut Secrets,
        rendered: &mut Rendered,
        problems: &mut Problems,
    ) {
        let mut token_holder: Option<&Choice<'_>> = None;
        for choice in choices {
            let spends_token = choice.role != Role::Init && choice.target.config.value.spends_join_token();
            if spends_token && self.options.join_token.is_some() {
                if let Some(holder) = token_holder {
                    self.defer_join(choice, holder, rendered, problems);
                    continue;
                }
                token_holder = Some(choice);
            }
            for machine in self.machines(choice, rendered, problems) {
                self.node(choice, machine, secrets, rendered, problems);
            }
        }
    }

    /// Leaves out a join, as `holder` has the token that admits one node.
    fn defer_join(&self, choice: &Choice<'_>, holder: &Choice<'_>, rendered: &mut Rendered, problems: &mut Problems) {
        let [own, first] = [choice, holder].map(|it| select::distinct_id(it.target, self.targets));
        if choice.role == holder.role {
            let task = format!(
                "Render {own} as {} with a join token of its own: each admits one node, and {first} has this one.",
                choice.role
            );
            problems.warn(&Origin::default(), format!("{own} gets no data, as the join token admits only one node"));
            rendered.leave(task);
        } else {
            problems.error(
                &Origin::default(),
                "a join token admits one node, in the role that it was issued for; give --role",
            );
        }
    }

    /// The machines of `target` that `--select` picks.
    fn selected(&self, target: &'a Target<'a>) -> Machines<'a> {
        let options = self.options;
        target.machines(self.targets, |id| select::selects(options, [id].into_iter()))
    }

    /// The machines that get data of their own, or a single `None` if one output serves them all.
    fn machines(&self, choice: &Choice<'a>, rendered: &mut Rendered, problems: &mut Problems) -> Vec<Option<String>> {
        let Choice { target, role, .. } = choice;
        if !target.config.value.is_per_machine() {
            return vec![None];
        }
        if let Some(name) = &self.options.node_name {
            return vec![Some(name.clone())];
        }
        let machines = self.selected(target);
        let names = machines.names(*role, problems);
        if self.options.all && names.is_empty() && (*role != Role::ControlPlane || self.options.role.is_some()) {
            let id = &target.config.id;
            rendered.leave(format!("No replica uses {id} as {role}; to add a machine, render it with --node-name."));
        }
        if self.options.all {
            return names.into_iter().map(Some).collect();
        }
        let first =
            names.first().cloned().or_else(|| machines.first(*role)).unwrap_or_else(|| target.config.id.name.clone());
        if names.len() > 1 {
            let message = format!("this data is for {first} alone; give --node-name or --all for the other machines");
            problems.warn(&Origin::default(), message);
        }
        vec![Some(first)]
    }

    fn node(
        &mut self,
        choice: &Choice<'a>,
        machine: Option<String>,
        secrets: &mut Secrets,
        rendered: &mut Rendered,
        problems: &mut Problems,
    ) {
        let (Choice { target, role, name }, options) = (choice, self.options);
        let (id, config) = (&target.config.id, &target.config.value);
        self.check_patches(target, problems);
        if options.join_endpoint.is_some() && !config.has_join_api() {
            problems.warn(&Origin::default(), format!("--join-endpoint has no effect on {id}"));
        }
        let mut shared = Shared::default();
        for peer in self.targets.iter().filter(|peer| peer.shares_cluster_with(target)) {
            peer.roles.iter().for_each(|role| peer.config.value.share(*role, &mut shared));
        }
        let format = options.format.unwrap_or(config.format());
        let cluster = self.manifests.cluster(target, self.targets, options, problems);
        let node = Node {
            role: *role,
            name: machine.as_deref().or(options.node_name.as_deref()),
            roles: &target.roles,
            owners: &target.owners,
            registration: self.registration(choice, problems),
            version: target.version(options, problems),
            cluster: &cluster,
            shared: &shared,
            keeps_run: format.keeps_run(),
            options,
            inputs: self.documents,
        };
        match config.awaits(&node, secrets) {
            Some(reason) if options.all => return rendered.leave(format!("Render {id} as {role} later: {reason}.")),
            Some(reason) => return problems.error(&target.config.origin, reason),
            None => {}
        }
        history::check_endpoint(&node, secrets, problems);
        let count = self.selected(target).count(*role);
        if *role == Role::Init {
            self.claim_init(target, &node, secrets, problems);
        } else if config.spends_join_token() && count > 1 && options.node_name.is_none() {
            let advice = "render it again for each of the others, with a token of its own";
            let message =
                format!("{count} machines use {id} as {role}, but a join token admits only one node; {advice}");
            problems.warn(&Origin::default(), message);
        }
        let Some(plan) = config.plan(&node, secrets, problems) else { return };
        let mut data =
            format::write(format, &plan, options.on_error, options.instance_data.as_ref(), problems).into_bytes();
        if format == Format::Ignition
            && options.cloud.is_some_and(|cloud| cloud.check(&data, format, options.wrap).is_err())
        {
            data = format::compress_ignition(data);
        }
        check_size(&format!("the {role} data of {id}"), &data, format, options.wrap, options.cloud, problems);
        config.remaining(&node).into_iter().for_each(|task| rendered.leave(task));
        let file_name = |stem: &str| format!("{stem}-{role}.{}{}", format.extension(), options.wrap.suffix());
        // A name that the node works out is of no use here.
        let (file_name, secret_name) = match machine.as_deref().filter(|machine| !jinja::has_tags(machine)) {
            Some(machine) if self.targets.iter().all(|other| other.shares_cluster_with(target)) => {
                (file_name(&select::file_stem(machine)), select::file_stem(machine))
            }
            Some(machine) => (file_name(&select::file_stem(&format!("{name}-{machine}"))), select::file_stem(machine)),
            None if target.roles == [*role] => (file_name(name), name.clone()),
            None => (file_name(name), format!("{name}-{role}")),
        };
        if let Some(machine) = &machine
            && !self.named.insert((cluster.id.clone(), machine.clone()))
        {
            let message = format!("two machines would be named {machine:?}; rename the object that asks for one");
            problems.error(&target.config.origin, message);
        }
        let secret_name = select::shortened(secret_name, LONGEST_SECRET_NAME);
        let data = Hidden(options.wrap.apply(&data, format, &secret_name, &cluster.id));
        rendered.outputs.push(Output { config: id.to_string(), role: *role, machine, format, file_name, data });
    }

    fn registration(&self, choice: &Choice<'_>, problems: &mut Problems) -> Registration {
        let (mut registration, id) = (choice.target.registration.clone(), &choice.target.config.id);
        let uninitialized = Taint::no_schedule(UNINITIALIZED);
        if self.options.uninitialized_taint
            && choice.role == Role::Worker
            && !registration.taints.contains(&uninitialized)
        {
            registration.taints.push(uninitialized);
        }
        for (key, value) in &registration.labels {
            if let Some(fault) = names::qualified_name(key).iter().chain(&names::label_value(value)).next() {
                problems.error(
                    &Origin::default(),
                    format!("the label {key:?} of the machines of {id} is invalid: {fault}"),
                );
            }
        }
        if !registration.reserved_labels.is_empty() {
            let labels = Vec::from_iter(registration.reserved_labels.iter().map(String::as_str)).join(" ");
            let message = format!(
                "no kubelet may give its own Node the labels {labels}; add them to the Nodes of {id} with `kubectl label`"
            );
            problems.warn(&Origin::default(), message);
        }
        registration
    }

    fn claim_init(&mut self, target: &'a Target<'a>, node: &Node<'_>, secrets: &mut Secrets, problems: &mut Problems) {
        let config = target.config;
        let object = self.selected(target).owner(Role::Init).unwrap_or(&config.id).to_string();
        if let Some(other) = self.init_nodes.insert(node.cluster.id.clone(), object.clone()) {
            let clash =
                format!("{other} and {object} would both be the init node of the cluster {:?}", node.cluster.id.name);
            return problems
                .error(&config.origin, format!("{clash}; leave one out, or tie each to a Cluster of its own"));
        }
        let init = InitNode {
            object,
            config: config.id.to_string(),
            name: node.name.map(str::to_owned),
            admin_group: config.value.admin_group(node).map(str::to_owned),
        };
        let is_one_machine = node.name.is_some() || !config.value.is_control_plane();
        history::claim_init(init, is_one_machine, &config.origin, node, secrets, problems);
    }

    fn check_patches(&self, target: &Target<'_>, problems: &mut Problems) {
        let Some((_, origin)) = target.patches.first() else { return };
        let names = target.patches.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
        let id = &target.config.id;
        if self.options.ignore_patches {
            problems.warn(origin, format!("{id} is rendered without the patches of its ClusterClass: {names}"));
        } else {
            let advice = "keelgen does not apply patches, and --ignore-patches renders it without them";
            problems.error(origin, format!("the ClusterClass patches {id} ({names}); {advice}"));
        }
    }

    pub fn finish(&self, rendered: &mut Rendered, problems: &mut Problems) {
        if rendered.outputs.is_empty() && rendered.attachments.is_empty() && !problems.has_errors() {
            let reasons = rendered.remaining.iter().map(|task| format!(" {task}")).collect::<String>();
            problems.error(&Origin::default(), format!("no node can be rendered yet.{reasons}"));
        }
        if self.options.all {
            self.manifests.report_missing_configs(self.options, problems);
        }
        if self.options.uninitialized_taint && rendered.outputs.iter().any(|output| output.role == Role::Worker) {
            rendered.leave(format!("Remove the taint {UNINITIALIZED} from workers, or have Cluster API adopt them."));
        }
        let add_ons: Vec<_> = self.manifests.add_ons.iter().map(ToString::to_string).collect();
        if !add_ons.is_empty() {
            let list = add_ons.join(", ");
            rendered.remaining.push(format!("Install the add-ons that a management cluster would apply: {list}."));
        }
    }
}
