//! Checks a ClusterClass as Cluster API's webhook does, and prepares its patches.

use std::collections::HashSet;

use keelgen_boot::{Origin, Problems};
use keelgen_capi::objects as capi;
use keelgen_support::document::Document;
use keelgen_support::names;

use super::selector;
use super::template::Template;
use super::value::{Evaluated, Source};
use super::variables::{Definitions, Scope, Values};
use crate::common::{Object, each};
use crate::pipeline::load::{Class, Cluster, Part, Slot};

/// A valid ClusterClass.
pub(super) struct Compiled<'a> {
    slots: &'a [Slot],
    variables: Definitions,
    pub patches: Vec<Patch<'a>>,
}

pub(super) struct Patch<'a> {
    pub name: &'a str,
    pub origin: Origin,
    /// Why it can't be applied here, if it can't.
    pub obstacle: Option<String>,
    is_external: bool,
    condition: Option<Source<'a>>,
    definitions: Vec<(&'a capi::PatchSelector, Vec<Operation<'a>>)>,
}

struct Operation<'a> {
    written: &'a capi::JsonPatch,
    origin: Origin,
    /// Its value, and the place of that. A removal has none.
    source: Option<(Source<'a>, Origin)>,
}

impl<'a> Compiled<'a> {
    pub fn new(class: &'a Object<Class>, documents: &[Document], problems: &mut Problems) -> Option<Self> {
        let variables = Definitions::new(class, documents.get(class.origin.document?)?, problems)?;
        let (errors, mut patches, mut names) = (problems.error_count(), Vec::new(), HashSet::new());
        for (patch, origin) in each(&class.value.spec.patches, &class.origin, "spec.patches") {
            let patch = Patch::new(patch, origin, &class.value, &variables, problems);
            if patch.name.is_empty() || !names.insert(patch.name) {
                problems.error(&patch.origin.field("name"), "each patch needs a name of its own");
            }
            patches.push(patch);
        }
        let mut names = HashSet::new();
        for slot in class.value.slots.iter().filter(|slot| !names.insert((slot.part, &slot.name))) {
            problems.error(&slot.origin, format!("the worker class {:?} is defined twice", slot.name));
        }
        (problems.error_count() == errors).then_some(Self { slots: &class.value.slots, variables, patches })
    }

    /// Checks the topology of `cluster` against this class, and returns its variables.
    pub fn values_of(
        &self,
        cluster: &Object<Cluster>,
        stored: Option<&capi::Topology>,
        problems: &mut Problems,
    ) -> Option<Values> {
        let mut names = HashSet::new();
        for member in cluster.value.members.iter().filter(|member| member.part != Part::ControlPlane) {
            if !self.slots.iter().any(|slot| slot.holds(member)) {
                let known: Vec<_> = self.slots.iter().filter(|it| it.part == member.part).map(|it| &it.name).collect();
                let message =
                    format!("the ClusterClass has no {} class {:?}, only {known:?}", member.part, member.class);
                problems.error(&member.origin.field("class"), message);
            } else if let Some(fault) = names::label_value(&member.name).first() {
                problems.error(&member.origin.field("name"), fault);
            } else if member.replicas.is_some_and(i32::is_negative) {
                problems.error(&member.origin.field("replicas"), "must not be negative");
            } else if !names.insert((member.part, &member.name)) {
                problems.error(&member.origin.field("name"), format!("another {} has this name", member.part));
            }
        }
        self.variables.values_of(cluster, stored, problems)
    }
}

impl<'a> Patch<'a> {
    fn new(
        patch: &'a capi::Patch,
        origin: Origin,
        class: &Class,
        variables: &Definitions,
        problems: &mut Problems,
    ) -> Self {
        let condition = patch.enabled_if.as_deref().map(Source::template);
        let condition = condition.and_then(|it| problems.accept(&origin.field("enabledIf"), it));
        let mut definitions = Vec::new();
        for (definition, origin) in each(&patch.definitions, &origin, "definitions") {
            selector::check(&definition.selector, class, &origin.field("selector"), problems);
            let operations = definition.json_patches.iter().zip(0..).map(|(written, index)| {
                let origin = origin.field("jsonPatches").index(index);
                Operation { written, source: source(written, &origin, variables, problems), origin }
            });
            definitions.push((&definition.selector, operations.collect::<Vec<_>>()));
        }
        let sources = definitions.iter().flat_map(|(_, all)| all).filter_map(|it| Some(&it.source.as_ref()?.0));
        let unsupported = sources.chain(&condition).find_map(|source| match source {
            Source::Unsupported(reason) => Some(format!("has a template that can't be evaluated: {reason}")),
            _ => None,
        });
        let is_external = patch.external.is_some();
        let external = is_external.then(|| "is an external patch, which only a management cluster can call".to_owned());
        let name = patch.name.as_deref().unwrap_or_default();
        Self { name, origin, obstacle: external.or(unsupported), is_external, condition, definitions }
    }

    pub fn may_change(&self, slot: &Slot) -> bool {
        self.is_external || self.definitions.iter().any(|(selector, _)| selector::selects(selector, slot))
    }

    /// Whether its condition is known to be false, so that an obstacle does not matter. An external patch has none.
    pub fn is_disabled(&self, scope: &Scope) -> bool {
        let condition = self.condition.as_ref().filter(|_| !self.is_external);
        let result = condition.map(|condition| condition.evaluate(scope, &self.origin, &mut Problems::default()));
        result.is_some_and(|result| result.is_ok_and(|result| result.value != true))
    }

    /// Applies the patch to the template of `slot`, if it is enabled. Returns `None` after an error.
    pub fn apply(&self, slot: &Slot, scope: &Scope, template: &mut Template, problems: &mut Problems) -> Option<()> {
        let cause = |source: Option<&Source<'_>>| {
            format!("the patch {:?}{}", self.name, source.map(Source::describe).unwrap_or_default())
        };
        let id = template.id().clone();
        let evaluate = |source: &Source<'_>, origin: &Origin, problems: &mut Problems| {
            let result = source.evaluate(scope, origin, problems);
            problems.accept(origin, result.map_err(|why| format!("{} fails on {id}: {why}", cause(Some(source)))))
        };
        if let Some(condition) = &self.condition
            && evaluate(condition, &self.origin.field("enabledIf"), problems)?.value != true
        {
            return Some(());
        }
        let selected = self.definitions.iter().filter(|(selector, _)| selector::selects(selector, slot));
        for Operation { written, origin, source } in selected.flat_map(|(_, operations)| operations) {
            let (value, place) = match source {
                Some((source, place)) => (evaluate(source, place, problems)?, place),
                None => (Evaluated { value: serde_json::Value::Null, original: None, secret: false }, origin),
            };
            let cause = cause(source.as_ref().map(|(source, _)| source));
            let result = template.apply(written, value, place, cause.clone());
            problems.accept(&origin.field("path"), result.map_err(|why| format!("{cause} fails on {id}: {why}")))?;
        }
        Some(())
    }
}

fn source<'a>(
    written: &'a capi::JsonPatch,
    origin: &Origin,
    variables: &Definitions,
    problems: &mut Problems,
) -> Option<(Source<'a>, Origin)> {
    let from = written.value_from.as_ref().map(|from| (&from.variable, &from.template));
    let (source, field) = match (&written.value, from) {
        _ if written.op == capi::Operation::Remove => return None,
        (Some(value), None) => (Ok(Source::Literal(value)), "value"),
        (None, Some((Some(path), _))) => (Source::variable(path, variables), "valueFrom.variable"),
        (None, Some((_, Some(text)))) => (Source::template(text), "valueFrom.template"),
        _ => (Err("must have either value or valueFrom, and a null counts as absent".to_owned()), "op"),
    };
    Some((problems.accept(&origin.field(field), source)?, origin.field(field)))
}
