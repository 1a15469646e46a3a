//! Chooses a proof for each class of change that is breaking unless it is shown to refuse nothing.

use std::collections::HashSet;

use keelgen_model::{Bound, Keyword, NodeRef};
use keelgen_support::format::Format;
use keelgen_support::structure::{JsonType, Structure};

use super::document::{finite_values, is_old_value};
use super::language::{Inclusion, includes, regex_of};
use super::prover::{Check, Prover};
use super::schemas::keyword_accepts;
use super::terms::typed_format;
use super::unchanged::reads_new_default;
use crate::Class;
use crate::schema::canonical::schema_of;
use crate::schema::combinators::{Combination, Combinator, constraints};
use crate::schema::form::Types;
use crate::schema::limits;
use crate::schema::rules::only_in;
use crate::schema::view::Unknown;

/// How many of the facts that a proof used are named.
const FACTS_SHOWN: usize = 3;
const ALL_VALUES_PASS: &str = "each value of the old `enum` passes";

impl<'a> Prover<'a> {
    /// Returns why the change of this class at the value refuses no old document, if that can be proved.
    pub fn why_harmless(&self, class: Class) -> Option<String> {
        let (old, new) = (&self.at.old, &self.at.new);
        let is_proved = match class {
            Class::PatternAdded | Class::PatternChanged => self.keywords(|it| matches!(it, Keyword::Pattern(_))),
            Class::EnumAdded | Class::EnumValueRemoved => self.keywords(|it| matches!(it, Keyword::Enum(_))),
            Class::BoundTightened => self.keywords(|it| !matches!(it, Keyword::Pattern(_) | Keyword::Enum(_))),
            Class::FormatTightened => new.layers().all(|node| self.format(node)),
            Class::CelRuleAdded | Class::CelRuleChanged => {
                only_in(new, old).into_iter().all(|rule| self.proves(&Check::Rule(rule)))
            }
            // A branch that matches also decides which keys and items count as evaluated.
            Class::CombinatorChanged if !new.node.ignored.keys().any(|key| key.starts_with("unevaluated")) => {
                let known: HashSet<_> = constraints(old).iter().map(Combinator::schema).collect();
                constraints(new).into_iter().all(|it| known.contains(&it.schema()) || self.combinator(it))
            }
            _ => false,
        };
        self.conclusion(is_proved)
    }

    /// Returns why every old document has the field `name` already, if that can be proved.
    pub fn why_present(&self, name: &'a str) -> Option<String> {
        let has_checks = self.at.old.layers().any(|node| !node.rules.is_empty() || !node.combinators.is_empty());
        self.conclusion(has_checks && self.proves(&Check::Required(name)))
    }

    fn conclusion(&self, is_proved: bool) -> Option<String> {
        let mut facts = self.take_facts();
        facts.truncate(FACTS_SHOWN);
        if facts.is_empty() {
            facts.push("the old schema allows no value that fails it".to_owned());
        }
        is_proved.then(|| format!("No old document is refused, because {}.", facts.join(", and ")))
    }

    fn keywords(&self, is_wanted: fn(&Keyword) -> bool) -> bool {
        let all = |nodes: &mut dyn Iterator<Item = NodeRef<'a>>| -> Vec<&'a Keyword> {
            nodes.flat_map(|node| node.node().keywords.iter()).filter(|it| is_wanted(it)).collect()
        };
        let old: Vec<_> = all(&mut self.at.old.layers()).into_iter().map(Keyword::to_json).collect();
        all(&mut self.at.new.layers()).into_iter().all(|new| old.contains(&new.to_json()) || self.keyword(new))
    }

    fn keyword(&self, keyword: &Keyword) -> bool {
        let (at, old) = (&self.at, self.at.old.node);
        let is_enum = matches!(keyword, Keyword::Enum(_));
        if let Some(values) = finite_values(at).filter(|_| !is_enum) {
            self.note(ALL_VALUES_PASS);
            return values.iter().all(|it| keyword_accepts(keyword, old.is_plain, it) || !is_old_value(at, it));
        }
        // Only `enum` also refuses null and values of other types. The other keywords leave them alone.
        let is_about_text = !is_enum || (old.json_type == JsonType::String && !old.nullable);
        let has_pattern = at.old.layers().any(|node| limits::pattern(node).is_some());
        if (has_pattern || matches!(keyword, Keyword::Pattern(_)))
            && let Some(regex) = regex_of(keyword).filter(|_| is_about_text)
            && matches!(includes(&regex, at.old.layers(), &[]), Inclusion::Holds)
        {
            self.note("it accepts every string that the old schema accepts");
            return true;
        }
        match *keyword {
            Keyword::MinProperties(least) if at.old.required().len() >= least => {
                self.note("the old schema requires as many fields");
                true
            }
            Keyword::MaxProperties(most)
                if [&at.old, &at.new].iter().all(|it| it.unknown() == Unknown::Lost && it.node.values().is_none())
                    && !old.is_resource
                    && !at.old.is_envelope
                    && at.new.node.properties.len() <= most =>
            {
                self.note("the object has no more fields than that");
                true
            }
            _ => self.proves(&Check::Keyword(keyword.clone())),
        }
    }

    /// Whether the format of a node on the new side accepts every old value, on any release of Kubernetes.
    fn format(&self, node: NodeRef<'a>) -> bool {
        let (at, old) = (&self.at, self.at.old.node);
        let Some(name) = node.format.as_deref().filter(|name| old.format.as_deref() != Some(name)) else { return true };
        let is_within = |least: f64, most: f64| {
            let [least, most] = [least, most].map(|value| Bound { value, exclusive: false });
            [Keyword::Minimum(least), Keyword::Maximum(most)].iter().all(|keyword| self.keyword(keyword))
        };
        let is_text = at.new.node.json_type == JsonType::String;
        let (is_proved, why) = match (Format::of_any_release(name), name) {
            // Rules would read the value as another type, and a value without a type would have to be a string.
            (Some(_), _) if typed_format(node).is_some() || !is_text => return false,
            (Some(Format::Password), _) => (true, "`password` accepts any text"),
            (Some(format), _) => {
                let accepts = |value: &serde_json::Value| value.as_str().is_some_and(|text| format.accepts(text));
                (finite_values(at).is_some_and(|values| values.iter().all(accepts)), ALL_VALUES_PASS)
            }
            (None, "int32" | "float") if Types::of(old).names().any(|it| it == "integer") => {
                (is_within(i32::MIN.into(), i32::MAX.into()), "the old bounds are within the format's range")
            }
            // A validator of JSON Schema may know a format of strings that the API server ignores.
            (None, _) if node.is_plain && Types::of(old).names().any(|it| it == "string") => return false,
            (None, _) => (true, "neither the API server nor the generated types check this format"),
        };
        self.note(why);
        is_proved
    }

    fn combinator(&self, new: Combinator<'a>) -> bool {
        let has_alternatives = |it: &Combinator<'_>| matches!(it.combination, Combination::AnyOf | Combination::OneOf);
        let is_unaffected = !new.branches.iter().any(|branch| reads_new_default(*branch, &self.at));
        // With many alternatives there are too many cases for one proof, so each old alternative gets its own.
        let mut earlier = constraints(&self.at.old).into_iter().filter(has_alternatives);
        (has_alternatives(&new) && is_unaffected && earlier.any(|old| self.alternatives(&old, &new)))
            || self.proves(&Check::Combinator(new))
    }

    fn alternatives(&self, old: &Combinator<'a>, new: &Combinator<'a>) -> bool {
        let (mut lost, mut gained) = (Vec::new(), Vec::from_iter(new.branches.iter().map(|it| (schema_of(*it), *it))));
        for &branch in &old.branches {
            let schema = schema_of(branch);
            match gained.iter().position(|(other, _)| *other == schema) {
                Some(position) => _ = gained.remove(position),
                None => lost.push(branch),
            }
        }
        let gained: Vec<_> = gained.into_iter().map(|(_, branch)| branch).collect();
        let implies = |branch: NodeRef<'a>, combination, other: NodeRef<'a>| {
            let goal = Check::Combinator(Combinator { combination, branches: vec![other] });
            self.proves_from(&goal, &[Check::Branch(branch)])
        };
        let excludes_all = |other: &NodeRef<'a>| old.branches.iter().all(|it| implies(*it, Combination::Not, *other));
        let is_covered = |branch: &NodeRef<'a>| gained.iter().any(|it| implies(*branch, Combination::AllOf, *it));
        // An old value may be null without meeting any alternative.
        let keeps_null = !self.at.old.node.nullable || self.at.new.node.nullable;
        let (is_proved, why) = match (old.combination, new.combination) {
            (_, Combination::AnyOf) => (lost.iter().all(is_covered), "each old alternative is still accepted"),
            (Combination::OneOf, _) if lost.is_empty() => {
                (gained.iter().all(excludes_all), "no old document fits a new alternative")
            }
            _ => return false,
        };
        if is_proved && keeps_null {
            self.note(why);
        }
        is_proved && keeps_null
    }
}
