//! The variables of a ClusterClass: their definitions, and the values that a Cluster gives them.

use std::collections::{BTreeMap, HashMap};

use keelgen_boot::{Origin, Problems, redacted, sounds_secret};
use keelgen_capi::objects as capi;
use keelgen_gotemplate::Data;
use keelgen_model::{Api, Keyword, NodeRef, Place, embedded_schema};
use keelgen_support::document::{Diagnostic, Document};
use keelgen_support::suggest::did_you_mean;
use keelgen_support::{Options, Path, Problem, Reason, Report};
use serde_json::Value;

use crate::common::{Object, each, items};
use crate::pipeline::load::{self, Class, Cluster, Member};

pub(super) const BUILTIN: &str = "builtin";

pub(super) struct Definitions {
    by_name: BTreeMap<String, Definition>,
    /// Whether an external patch defines more variables, which only a management cluster knows.
    is_open: bool,
}

struct Definition {
    schema: Api,
    is_required: bool,
    /// The place of its schema.
    origin: Origin,
}

/// The valid value of a variable, with its defaults filled in.
#[derive(Clone)]
pub(super) struct Given {
    pub value: Value,
    pub origin: Origin,
}

type ByName = BTreeMap<String, Given>;

/// The values of one Cluster.
pub(super) struct Values {
    of_cluster: ByName,
    /// The overrides of each group, under the place of that group.
    overrides: HashMap<Path, ByName>,
}

/// The variables as the patches of one template see them.
pub(super) struct Scope {
    pub variables: ByName,
    /// The same values as a template takes them.
    pub data: Data,
}

impl Definitions {
    /// Returns `None` if one of them has an error.
    pub fn new(class: &Object<Class>, document: &Document, problems: &mut Problems) -> Option<Self> {
        let (spec, mut by_name, mut diagnostics) = (&class.value.spec, BTreeMap::new(), Vec::new());
        for ((variable, origin), index) in each(&spec.variables, &class.origin, "spec.variables").zip(0..) {
            let place = Place::of(&document.origin).field("spec").field("variables").index(index);
            let mut written = variable.schema.open_apiv3_schema.clone();
            remove_metadata(&mut written);
            let schema_place = place.field("schema").field("openAPIV3Schema");
            let schema = embedded_schema(&variable.name, &written, schema_place, &mut diagnostics);
            let is_secret = sounds_secret(&variable.name, &written);
            diagnostics.extend(schema.schema.nodes().filter_map(|node| fault(node, is_secret)));
            let origin = origin.field("schema.openAPIV3Schema");
            let origin = if is_secret { origin.hidden() } else { origin };
            let definition = Definition { schema, is_required: variable.required == Some(true), origin };
            if by_name.insert(variable.name.clone(), definition).is_some() {
                diagnostics
                    .push(place.field("name").error(format!("the variable {:?} is defined twice", variable.name)));
            }
        }
        let is_valid = !diagnostics.iter().any(Diagnostic::is_error);
        problems.extend(diagnostics);
        let mut externals = items(&spec.patches).iter().filter_map(|patch| patch.external.as_ref());
        let is_open = externals.any(|external| external.discover_variables_extension.is_some());
        is_valid.then_some(Self { by_name, is_open })
    }

    /// Says so if the class has no variable of this name.
    pub fn check_name(&self, name: &str) -> Result<(), String> {
        if self.by_name.contains_key(name) {
            return Ok(());
        }
        let hint = did_you_mean(name, self.by_name.keys().map(String::as_str));
        Err(format!("the ClusterClass defines no variable {name:?}{hint}"))
    }

    /// Defaults and validates the variables of `cluster`. Returns `None` if one of them has an error.
    pub fn values_of(
        &self,
        cluster: &Object<Cluster>,
        stored: Option<&capi::Topology>,
        problems: &mut Problems,
    ) -> Option<Values> {
        let (topology, origin) =
            (cluster.value.spec.topology.as_ref()?, cluster.origin.field("spec.topology.variables"));
        let (given, errors) = (items(&topology.variables), problems.error_count());
        let mut of_cluster = self.admit(given, stored.map_or(&[], |it| items(&it.variables)), &origin, problems);
        for (name, Definition { schema, is_required, origin: definition }) in &self.by_name {
            if given.iter().any(|variable| variable.name == *name && variable.value.is_some()) {
                continue;
            }
            if let Some(value) = keelgen_admit::with_defaults(schema.root()) {
                of_cluster.insert(name.clone(), Given { value, origin: definition.entry("default") });
            } else if *is_required {
                let message = format!("the variable {name:?} is required, and has no default");
                problems.add_report(&origin, report_of(Reason::Required, message), "");
            }
        }
        let mut overrides = HashMap::new();
        let old_members = stored.map(|stored| load::members(stored, &Origin::default())).unwrap_or_default();
        for member in &cluster.value.members {
            let origin = member.origin.field("variables.overrides");
            let old = old_members.iter().find(|old| old.part == member.part && old.name == member.name);
            let old = old.map_or(&[][..], |old| &old.overrides);
            overrides.insert(member.origin.path.clone(), self.admit(&member.overrides, old, &origin, problems));
        }
        (problems.error_count() == errors).then_some(Values { of_cluster, overrides })
    }

    /// `origin` is the place of the list `given`.
    fn admit(
        &self,
        given: &[capi::Variable],
        old: &[capi::Variable],
        origin: &Origin,
        problems: &mut Problems,
    ) -> ByName {
        let mut values = ByName::new();
        for (capi::Variable { name, value, .. }, index) in given.iter().zip(0..) {
            let Some(Definition { schema, .. }) = self.by_name.get(name) else {
                if !self.is_open {
                    problems.accept(&origin.index(index).field("name"), self.check_name(name));
                }
                continue;
            };
            if values.contains_key(name) {
                let report = report_of(Reason::Duplicate, format!("the variable {name:?} is set twice"));
                problems.add_report(&origin.index(index).field("name"), report, "");
                continue;
            }
            let Some(value) = value else {
                problems.error(&origin.index(index), format!("the variable {name:?} has no value"));
                continue;
            };
            let origin = origin.key(name).entry("value");
            let origin = if sounds_secret(name, value) { origin.hidden() } else { origin };
            let old = old.iter().find(|old| old.name == *name).and_then(|old| old.value.as_ref());
            let options = old.into_iter().fold(Options::default(), Options::updating);
            let mut verdict = keelgen_admit::admit(schema, value.clone(), &options);
            // A rule's `messageExpression` may quote the value.
            for error in verdict.report.errors.iter_mut().filter(|error| origin.secret && !error.is_rules_skipped()) {
                *error =
                    Problem::new(error.path.clone(), error.reason, redacted(error.explanation().to_owned(), value));
            }
            problems.add_report(&origin, verdict.report, &format!(" (in the variable {name:?})"));
            values.insert(name.clone(), Given { value: verdict.value.unwrap_or_default(), origin });
        }
        values
    }
}

impl Values {
    /// An override replaces the whole value of its variable.
    pub fn scope(&self, member: &Member, builtin: Value) -> Scope {
        let mut variables = self.of_cluster.clone();
        variables.extend(self.overrides.get(&member.origin.path).cloned().unwrap_or_default());
        variables.insert(BUILTIN.to_owned(), Given { value: builtin, origin: Origin::default() });
        let data = Data::new(&variables.iter().map(|(name, given)| (name.clone(), given.value.clone())).collect());
        Scope { variables, data }
    }
}

impl Scope {
    /// `text` without the values of the variables that may be secret.
    pub fn redacted(&self, text: &str) -> String {
        let secrets = self.variables.values().filter(|given| given.origin.secret);
        secrets.fold(text.to_owned(), |text, given| redacted(text, &given.value))
    }
}

/// Why Cluster API would refuse this part of a variable's schema.
fn fault(node: NodeRef<'_>, is_secret: bool) -> Option<Diagnostic> {
    let has_factor = node.keywords.iter().any(|keyword| matches!(keyword, Keyword::MultipleOf(_)));
    if let Some(keyword) = node.nullable.then_some("nullable").or(has_factor.then_some("multipleOf")) {
        return Some(node.place.field(keyword).error(format!("the schema of a variable can't have `{keyword}`")));
    }
    let problem = keelgen_admit::default_problem(node, &keelgen_admit::with_defaults(node)?)?;
    let reason = if is_secret { String::new() } else { format!(": {problem}") };
    let mut error = node.place.field("default").error(format!("the default is invalid{reason}"));
    error.secret = is_secret;
    Some(error)
}

fn report_of(reason: Reason, message: String) -> Report {
    Problem::new(Path::default(), reason, message).into()
}

/// Removes `x-metadata`, which Cluster API allows for tools, and which a CRD's schema does not have.
fn remove_metadata(schema: &mut Value) {
    match schema {
        Value::Object(keywords) => {
            keywords.remove("x-metadata");
            let inner = keywords.iter_mut().filter(|(keyword, _)| !["default", "enum"].contains(&keyword.as_str()));
            inner.for_each(|(_, inner)| remove_metadata(inner));
        }
        Value::Array(branches) => branches.iter_mut().for_each(remove_metadata),
        _ => {}
    }
}
