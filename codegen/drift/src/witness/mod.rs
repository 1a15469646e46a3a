//! Searches for a witness: a minimal document that demonstrates a breaking change.
//!
//! Each candidate for the changed value is embedded in a minimal document. The document is a witness only if the old
//! side accepts it intact, and the new side rejects or changes it at the finding's path in a way that matches its
//! class.

mod hints;
mod neighbours;
mod sample;
mod searches;
pub(crate) mod text;
mod values;

use keelgen_model::{Api, Keyword, Rule};
use keelgen_support::structure::JsonType;
use keelgen_support::{Cause, Path, Reason, Step};
use serde_json::{Value, json};

use self::hints::Hints;
use self::sample::{KEY, Sampler, with};
pub(crate) use self::searches::Searches;
use self::values::scalars;
use crate::effect::{Effect, EffectKind, Submission, Trial};
use crate::proof::language::{Inclusion, includes, regex_of};
use crate::schema::both::Both;
use crate::schema::combinators;
use crate::schema::rules::{kept, only_in};
use crate::schema::view::Hop;
use crate::schema::walk::Change;
use crate::{Class, Witness};

/// How many whole documents are tried for one finding.
const MAX_DOCUMENTS: usize = 60;
/// How many values are tried for one finding, and as each half of an update.
const MAX_VALUES: usize = 3000;
const MAX_UPDATE_VALUES: usize = 24;

/// Finds a witness for a removed version: any minimal valid document.
pub(crate) fn of_removed(api: &Api) -> Option<Witness> {
    let search = Search::new(api, api);
    let document = search.sampler.smallest(&search.root)?;
    search.trial.run(&document, Submission::default()).filter(|outcome| outcome.was_intact)?;
    let effect = Effect::new(EffectKind::Rejected, Path::default(), "there is no schema for this kind and version");
    Some(Witness::new(document, effect))
}

/// Finds the witnesses of one pair of schemas.
pub(crate) struct Search<'a> {
    trial: Trial<'a>,
    sampler: Sampler<'a>,
    root: Both<'a>,
}

/// A value to try, and the old value if this is an update.
type Candidate = (Value, Option<Value>);

impl<'a> Search<'a> {
    pub fn new(old: &'a Api, new: &'a Api) -> Self {
        Self { trial: Trial::new(old, new), sampler: Sampler::new(old, new), root: Both::root(old, new) }
    }

    /// Finds a witness for a CRD-level change.
    pub fn for_crd(&self, class: Class) -> Option<Witness> {
        self.sampler.refuel();
        let (document, field) = match class {
            Class::KindChanged => (self.sampler.smallest(&self.root)?, "kind"),
            Class::SubresourceChanged => {
                let status = self.sampler.smallest(&self.root.field("status"))?;
                (self.embed(&[Hop::Field("status".to_owned())], status)?, "status")
            }
            _ => return None,
        };
        let outcome = self.trial.run(&document, Submission::default()).filter(|outcome| outcome.was_intact)?;
        let is_related =
            |effect: &Effect| effect.path == Path::default().field(field) || effect.reason == Some(Reason::BadRequest);
        Some(Witness::new(document, outcome.effects.into_iter().find(is_related)?))
    }

    pub fn for_change(&self, change: &Change) -> Option<Witness> {
        self.sampler.refuel();
        let is_about_absence = matches!(
            change.class,
            Class::RequiredAdded | Class::DefaultAdded | Class::DefaultChanged | Class::DefaultRemoved
        );
        let (hops, candidates): (&[Hop], Vec<Candidate>) = match change.hops.split_last() {
            Some((Hop::Field(name), parent)) if is_about_absence && !(change.old.is_null() && change.new.is_null()) => {
                (parent, self.without(&self.descend(parent), name).into_iter().map(|value| (value, None)).collect())
            }
            _ => {
                let searched = self.candidates(&self.descend(&change.hops), change.class);
                (&change.hops, self.around_causes(change).into_iter().chain(searched).collect())
            }
        };
        let through_status = change.hops.first() == Some(&Hop::Field("status".to_owned()))
            && [self.trial.old, self.trial.new]
                .iter()
                .any(|api| api.kind.as_ref().is_some_and(|it| it.info().has_status));

        let (at, path) = (self.descend(&change.hops), concrete(&change.hops));
        let new_rules = suspected_rules(&at, change.class);
        // If one value can't be embedded in a document, the others can't either.
        let embedded = candidates.into_iter().map_while(|(value, stored)| Some((self.embed(hops, value)?, stored)));
        let mut found = embedded.take(MAX_DOCUMENTS).filter_map(|(document, stored)| {
            let stored = stored.map_or(Some(None), |stored| self.embed(hops, stored).map(Some))?;
            let submit =
                |document, stored| self.trial.run(document, Submission { stored, with_status: through_status });
            if let Some(stored) = &stored {
                submit(stored, None).filter(|outcome| outcome.was_intact)?;
            }
            let effects = submit(&document, stored.as_ref()).filter(|outcome| outcome.was_intact)?.effects;
            let is_related = |effect: &&Effect| shows(effect, change.class, &path, &new_rules);
            let effect = effects.iter().find(is_related)?.clone();
            let is_clean = effects.iter().all(|it| is_related(&it) || it.kind != EffectKind::Rejected);
            Some((is_clean, Witness { stored, through_status, ..Witness::new(document, effect) }))
        });
        // Prefer a witness that the new side does not also reject for an unrelated reason.
        let (is_clean, first) = found.next()?;
        let cleaner = found.take(if is_clean { 0 } else { 3 }).find(|(is_clean, _)| *is_clean);
        Some(cleaner.map_or(first, |(_, witness)| witness))
    }

    fn descend(&self, hops: &[Hop]) -> Both<'a> {
        hops.iter().fold(self.root.clone(), |at, hop| at.child(hop))
    }

    /// Candidates that have the values below whose changes cause this one: a list in two orders, or an object that gets
    /// a default.
    fn around_causes(&self, change: &Change) -> Vec<Candidate> {
        let embed = |hops: &[Hop], value| self.embed_below(change.hops.len(), hops, value);
        let candidate = |cause: &Vec<Hop>| {
            if change.class == Class::NewDefaultRefused {
                let (_, parent) = cause.split_last()?;
                return Some((embed(parent, self.sampler.smallest(&self.descend(parent))?)?, None));
            }
            let at = Some(self.descend(cause)).filter(|at| at.json_type() == JsonType::Array)?;
            let list = self.sampler.list(&at, 2, None)?;
            let reversed = list.as_array()?.iter().rev().cloned().collect();
            Some((embed(cause, reversed)?, Some(embed(cause, list)?)))
        };
        change.causes.iter().filter_map(candidate).collect()
    }

    /// The smallest document that has `value` at `hops`.
    fn embed(&self, hops: &[Hop], value: Value) -> Option<Value> {
        self.embed_below(0, hops, value)
    }

    /// The same for the value at the first `depth` of the hops.
    fn embed_below(&self, depth: usize, hops: &[Hop], mut value: Value) -> Option<Value> {
        for (index, hop) in hops.iter().enumerate().skip(depth).rev() {
            let (at, kept) = (self.descend(&hops[..index]), value.clone());
            let rest = concrete(&hops[index..]);
            let mut parent = self.sampler.skeleton(&at, Some((hop, value)))?;
            if at.old.layers().any(|node| !node.rules.is_empty() || !node.combinators.is_empty()) {
                let leaf = Path(rest.0[1..].to_vec()).find(&kept);
                // Rules files may supply defaults that this node lacks, so keep the parent even if it can't be
                // repaired.
                parent = self.sampler.repair(&at, parent.clone(), &|it| rest.find(it) == leaf).unwrap_or(parent);
            }
            value = parent;
        }
        Some(value)
    }

    /// Candidate objects that leave out the field `name`.
    fn without(&self, at: &Both<'a>, name: &str) -> Vec<Value> {
        let Some(full) = self.sampler.smallest(at) else { return Vec::new() };
        let bare = with(&full, name, None);
        let others = at.old.node.properties.keys().filter(|other| bare.get(other).is_none() && *other != name).take(3);
        let padded =
            others.filter_map(|other| Some(with(&bare, other, Some(self.sampler.smallest(&at.field(other))?))));
        let repaired = self.sampler.repair(at, bare.clone(), &|it| it.get(name).is_none());
        repaired.into_iter().chain([bare.clone()]).chain(padded).collect()
    }

    fn candidates(&self, at: &Both<'a>, class: Class) -> Vec<Candidate> {
        let (sampler, new_rules) = (&self.sampler, suspected_rules(at, class));
        let mut hints = Hints::of(&at.old);
        hints.add_rules(new_rules.iter().copied());
        hints.add_schemas(&combinators::schemas(&at.new).into());
        let smallest = sampler.smallest(at);
        let start = smallest.clone().unwrap_or_default();
        let is_scalar = !matches!(at.json_type(), JsonType::Object | JsonType::Array);
        let is_searched = is_about_rules(class) || class == Class::CombinatorChanged;

        let values: Box<dyn Iterator<Item = Value>> = match class {
            Class::NullableRemoved => return vec![(Value::Null, None)],
            Class::DefaultAdded | Class::DefaultChanged | Class::DefaultRemoved => {
                return smallest.into_iter().chain([Value::Null]).map(|value| (value, None)).collect();
            }
            Class::FieldRemoved => return smallest.into_iter().map(|value| (value, None)).collect(),
            Class::PreserveUnknownRemoved | Class::EmbeddedResourceChanged => {
                let open = |object: &Value| [json!("a"), json!({"a": "a"})].map(|it| with(object, "unknown", Some(it)));
                let lists =
                    open(&sampler.smallest(&at.child(&Hop::Items)).unwrap_or_default()).map(|item| json!([item]));
                Box::new(smallest.into_iter().chain(open(&start)).chain(lists))
            }
            Class::ListTypeTightened => {
                let item = at.child(&Hop::Items);
                let first = sampler.smallest(&item).unwrap_or_default();
                hints.names.extend(item.old.node.properties.keys().cloned());
                let others = [first.clone()].into_iter().chain(sampler.neighbours(&item, &first, &hints, 2));
                Box::new(others.map(move |second| json!([first, second])))
            }
            Class::BoundTightened if is_scalar => {
                let mut values = scalars(at.json_type(), &at.nodes(), &hints);
                values.sort_by_key(|value| value.as_str().map(str::len));
                Box::new(values.into_iter())
            }
            _ if is_scalar => {
                let usual = smallest.into_iter().chain(scalars(at.json_type(), &at.nodes(), &hints));
                Box::new(usual.chain(refused_texts(at, class)))
            }
            Class::BoundTightened => Box::new(sampler.resized(at, &Hints::default()).into_iter()),
            _ => Box::new(smallest.into_iter().chain(sampler.within_two_steps(at, &start, &hints))),
        };

        // The checks on single nodes don't include everything that rules files add.
        let may_differ = |value: &Value, stored| at.new.has_additions() || !sampler.new_accepts(at, value, stored);
        let (mut valid, mut candidates) = (Vec::new(), Vec::new());
        let is_transition = is_searched && new_rules.iter().all(|rule| rule.is_transition() && !rule.optional_old_self);
        let limit = if is_transition && class != Class::CombinatorChanged { MAX_UPDATE_VALUES * 4 } else { MAX_VALUES };
        for value in values.take(limit).filter(|value| sampler.old_accepts(at, value, None)) {
            if may_differ(&value, None) {
                candidates.push((value.clone(), None));
            }
            if valid.len() < MAX_UPDATE_VALUES {
                valid.push(value);
            } else if candidates.len() >= MAX_DOCUMENTS / 2 {
                break;
            }
        }
        if is_searched && new_rules.iter().any(|rule| rule.is_transition()) {
            sampler.refuel();
            candidates.truncate(MAX_DOCUMENTS / 2);
            let updates = valid.iter().flat_map(|stored| valid.iter().map(move |value| (value, stored)));
            let affected = updates.filter(|(value, stored)| {
                sampler.old_accepts(at, value, Some(stored)) && may_differ(value, Some(stored))
            });
            candidates
                .extend(affected.take(MAX_DOCUMENTS).map(|(value, stored)| (value.clone(), Some(stored.clone()))));
        }
        // The search may have used up the fuel, and building the documents needs more.
        sampler.refuel();
        if candidates.is_empty() { valid.into_iter().take(3).map(|value| (value, None)).collect() } else { candidates }
    }
}

fn is_about_rules(class: Class) -> bool {
    matches!(class, Class::CelRuleAdded | Class::CelRuleChanged | Class::CelRuleMeaningChanged)
}

/// The rules of which one must refuse the witness of a change of this class.
fn suspected_rules<'a>(at: &Both<'a>, class: Class) -> Vec<&'a Rule> {
    if class == Class::CelRuleMeaningChanged { kept(&at.old, &at.new) } else { only_in(&at.new, &at.old) }
}

/// For each new pattern, a shortest string that only the old schema accepts.
fn refused_texts(at: &Both<'_>, class: Class) -> Vec<Value> {
    let is_wanted = matches!(class, Class::PatternAdded | Class::PatternChanged);
    let keywords = at.new.layers().filter(|_| is_wanted).flat_map(|node| node.node().keywords.iter());
    let patterns = keywords.filter(|keyword| matches!(keyword, Keyword::Pattern(_))).filter_map(regex_of);
    let example = |regex: String| match includes(&regex, at.old.layers(), &[]) {
        Inclusion::Fails(text) => Some(text.into()),
        Inclusion::Holds | Inclusion::Unknown => None,
    };
    patterns.filter_map(example).collect()
}

/// The path of the value at `hops` in a document that `embed` built.
fn concrete(hops: &[Hop]) -> Path {
    let step = |hop: &Hop| match hop {
        Hop::Field(name) => Step::Field(name.clone()),
        Hop::Items => Step::Index(0),
        Hop::Values => Step::Field(KEY.to_owned()),
    };
    Path(hops.iter().map(step).collect())
}

/// Whether the effect is caused by a change of this class at `path`.
fn shows(effect: &Effect, class: Class, path: &Path, new_rules: &[&Rule]) -> bool {
    let Some(below) = effect.path.0.len().checked_sub(path.0.len()) else { return false };
    let is_from = |rule: &&Rule| {
        below == rule.field_path.len() && matches!(&effect.cause, Cause::Rule(text) if text == rule.expression.text())
    };
    path.0.iter().zip(&effect.path.0).all(|(one, other)| one.name() == other.name())
        && match class {
            _ if is_about_rules(class) => new_rules.iter().any(is_from),
            Class::NewDefaultRefused => effect.kind == EffectKind::Rejected,
            Class::EnumAdded | Class::EnumValueRemoved => below == 0 && effect.reason == Some(Reason::NotSupported),
            Class::ListTypeTightened => below <= 1 && effect.reason == Some(Reason::Duplicate),
            Class::RequiredAdded => below == 0 && effect.reason == Some(Reason::Required),
            Class::PatternAdded | Class::PatternChanged => below == 0 && effect.cause == Cause::Pattern,
            Class::FormatTightened => below == 0 && effect.reason == Some(Reason::TypeInvalid),
            Class::BoundTightened => below == 0 && effect.cause == Cause::Limit,
            Class::UnknownChange => false,
            _ => true,
        }
}
