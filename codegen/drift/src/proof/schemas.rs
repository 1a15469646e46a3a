//! Checks a [`Document`] against keywords and combinators.

use std::cmp::Ordering;

use keelgen_admit::problems;
use keelgen_model::{Bound, Keyword, Node, NodeRef, Schema};
use keelgen_support::structure::{Additional, ListType, Structure};
use serde_json::{Value, json};

use super::document::{Document, Part, is_exact};
use super::language::regex_of;
use super::terms::{Side, Term, gains_defaults};
use crate::schema::canonical::schema_of;
use crate::schema::combinators::{Combination, Combinator};
use crate::schema::form::Types;
use crate::schema::limits::Measure;

/// Branches that are nested deeper, as recursive ones are, are not looked into.
const MAX_DEPTH: usize = 6;

impl<'a> Document<'_, 'a> {
    pub fn passes_combinator(
        &mut self,
        combinator: &Combinator<'a>,
        part: &Part<'a>,
        side: Side,
        depth: usize,
    ) -> bool {
        let mut passed = combinator.branches.iter().map(|branch| self.passes(*branch, part, side, depth + 1));
        match combinator.combination {
            Combination::AllOf => passed.all(|it| it),
            Combination::AnyOf => passed.any(|it| it),
            Combination::OneOf => passed.filter(|it| *it).take(2).count() == 1,
            Combination::Not => !passed.any(|it| it),
        }
    }

    /// Whether a part of the document passes a branch of a combinator.
    pub fn passes(&mut self, branch: NodeRef<'a>, part: &Part<'a>, side: Side, depth: usize) -> bool {
        let term = match part {
            Part::Json(value, _) => return problems(branch, value).is_empty(),
            Part::Open(term) => term,
        };
        let names = &self.shared.names;
        names.count.set(names.count.get() + 1);
        // Without a schema the value may be null. With a format, the API server checks the type differently.
        let is_open = depth <= MAX_DEPTH && term.at.is_some() && (branch.is_plain || branch.checked_format.is_none());
        if is_open && !self.passes_known_checks(branch, term, side, depth) {
            return false;
        }
        let has_other_checks = branch.checked_format.is_some()
            || branch.items.is_some()
            || branch.additional != Additional::Unspecified
            || branch.list_type != ListType::Atomic
            || branch.is_resource
            || !branch.ignored.is_empty();
        (is_open && !has_other_checks) || self.passes_unknown(&schema_of(branch), term, side)
    }

    fn passes_known_checks(&mut self, branch: NodeRef<'a>, term: &Term<'a>, side: Side, depth: usize) -> bool {
        let json_type = self.type_of(term);
        if !Types::named(branch.json_type).names().any(|name| name == json_type) {
            return false;
        }
        if json_type == "object" {
            if !branch.node().required.iter().all(|name| self.member(term, name, side).is_some()) {
                return false;
            }
            // A discriminator rules out most cases, so it goes first.
            let mut properties: Vec<_> = branch.properties().collect();
            properties.sort_by_key(|(_, property)| property.keywords.allowed().is_empty());
            for (name, property) in properties {
                if self.member(term, name, side).is_some_and(|it| !self.passes(property, &it, side, depth + 1)) {
                    return false;
                }
            }
        }
        let part = Part::Open(term.clone());
        branch.node().keywords.iter().all(|keyword| self.passes_keyword(keyword, branch.is_plain, &part, side))
            && Combinator::of(branch).all(|nested| self.passes_combinator(&nested, &part, side, depth))
    }

    pub fn passes_keyword(&mut self, keyword: &Keyword, is_plain: bool, part: &Part<'a>, side: Side) -> bool {
        let term = match part {
            Part::Json(value, _) => return keyword_accepts(keyword, is_plain, value),
            Part::Open(term) => term,
        };
        let size = |limit: &usize| Bound { value: *limit as f64, exclusive: false };
        let (measure, bound, wanted) = match (keyword, self.type_of(term)) {
            (Keyword::Enum(values), "string") => {
                return values.iter().filter_map(Value::as_str).any(|text| self.is_text(term, text));
            }
            // The API server converts an integer to a string to compare it.
            (Keyword::Enum(values), other)
                if (is_plain || other != "integer") && values.iter().all(Value::is_string) =>
            {
                return false;
            }
            (Keyword::Pattern(_), "string") => match regex_of(keyword) {
                Some(regex) => return self.is_match(term, regex),
                None => return self.passes_unknown(&json!(keyword.to_json()), term, side),
            },
            (Keyword::MinLength(limit), "string") => (Measure::Length, size(limit), Ordering::Greater),
            (Keyword::MaxLength(limit), "string") => (Measure::Length, size(limit), Ordering::Less),
            (Keyword::MinItems(limit), "array") => (Measure::Items, size(limit), Ordering::Greater),
            (Keyword::MaxItems(limit), "array") => (Measure::Items, size(limit), Ordering::Less),
            (Keyword::Minimum(bound), "integer" | "number") => (Measure::Number, *bound, Ordering::Greater),
            (Keyword::Maximum(bound), "integer" | "number") => (Measure::Number, *bound, Ordering::Less),
            (Keyword::Enum(_), _)
            | (Keyword::MultipleOf(_), "integer" | "number")
            | (Keyword::MinProperties(_) | Keyword::MaxProperties(_), "object") => {
                return self.passes_unknown(&json!(keyword.to_json()), term, side);
            }
            // The keyword is about another type.
            _ => return true,
        };
        if !is_exact(&bound) {
            return self.passes_unknown(&json!(keyword.to_json()), term, side);
        }
        let name = if measure == Measure::Number { term.name.clone() } else { format!("size({})", term.name) };
        self.limit(&name, term, measure);
        let order = self.case.compare(&name, bound.value);
        order == wanted || (order.is_eq() && !bound.exclusive)
    }

    fn passes_unknown(&mut self, check: &Value, term: &Term<'a>, side: Side) -> bool {
        let side = gains_defaults(term).then_some(side);
        self.case.flag(format!("{} passes {check} {side:?}", term.name))
    }
}

/// Whether one keyword accepts a value.
pub(super) fn keyword_accepts(keyword: &Keyword, is_plain: bool, value: &Value) -> bool {
    let mut node = Node { is_plain, ..Node::default() };
    node.keywords.set(keyword.clone());
    let mut schema = Schema::default();
    let id = schema.push(node);
    problems(schema.get(id), value).is_empty()
}
