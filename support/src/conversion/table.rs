//! What differs between two versions of a kind, in one direction.

use serde_json::Value;

use super::change::Change;
use crate::cel::{self, Budget};
use crate::path::Path;
use crate::selector::Selector;
use crate::structure::Structure;

/// How one version of a kind becomes another. A field with no entry keeps its place within its parent.
#[derive(Clone, Debug)]
pub struct Table {
    /// The kind's name.
    pub kind: String,
    /// The `apiVersion` of the source.
    pub from: String,
    /// The `apiVersion` of the result.
    pub to: String,
    /// The fields that move, change or have no place in the result.
    pub entries: Vec<Entry>,
    /// Values for the fields that the result requires and the source may lack, by their paths in the result.
    pub defaults: Vec<(Selector, Value)>,
    /// Whether an empty value means the same as an absent one, so that it can be left out.
    pub empty_is_absent: bool,
}

impl Table {
    /// A table with these entries, and no defaults.
    pub fn new(kind: &str, from: &str, to: &str, entries: Vec<Entry>) -> Self {
        let [kind, from, to] = [kind, from, to].map(str::to_owned);
        Self { kind, from, to, entries, defaults: Vec::new(), empty_is_absent: false }
    }

    /// The same table, with one more default.
    #[must_use]
    pub fn with_default(mut self, path: &str, value: Value) -> Self {
        self.defaults.push((Selector::parse(path), value));
        self
    }

    /// The same table, for an API in which empty and absent mean the same.
    #[must_use]
    pub fn empty_is_absent(self) -> Self {
        Self { empty_is_absent: true, ..self }
    }
}

/// What becomes of one field. A field that is copied to several places has an entry for each.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// The field's path in the source.
    pub from: Selector,
    /// Its path in the result, if it has one.
    pub to: Option<Selector>,
    /// How its value changes.
    pub change: Change,
    /// The field's default in the source. Dropping that value loses nothing.
    pub default: Option<Value>,
    /// Advice for a user whose value is lost.
    pub note: Option<String>,
    /// A warning for every value that the entry converts.
    pub warning: Option<String>,
}

impl Entry {
    /// A field that has a place in the result.
    pub fn moved(from: &str, to: &str, change: Change) -> Self {
        Self { to: Some(Selector::parse(to)), change, ..Self::dropped(from) }
    }

    /// A field that has no place in the result.
    pub fn dropped(from: &str) -> Self {
        Self { from: Selector::parse(from), ..Self::default() }
    }

    /// The same entry, for a field with this default.
    #[must_use]
    pub fn with_default(self, default: Value) -> Self {
        Self { default: Some(default), ..self }
    }

    /// The same entry, with advice.
    #[must_use]
    pub fn with_note(self, note: &str) -> Self {
        Self { note: Some(note.to_owned()), ..self }
    }

    /// The same entry, with a warning.
    #[must_use]
    pub fn with_warning(self, warning: &str) -> Self {
        Self { warning: Some(warning.to_owned()), ..self }
    }
}

/// A compiled CEL expression, as a function of `self` and `parent`.
pub type Function = fn(&cel::Value, &cel::Value, &Budget) -> cel::Result<cel::Value>;

/// Evaluates the expression with this index. It gets the field's name, and the path and the value of its parent.
type Evaluate<'a> = dyn Fn(usize, &str, &Path, &Value) -> cel::Result<Value> + Send + Sync + 'a;

/// A table, together with the CEL expressions that its entries refer to.
pub struct Conversion<'a> {
    pub(super) table: Table,
    pub(super) evaluate: Box<Evaluate<'a>>,
}

impl<'a> Conversion<'a> {
    /// `source` is the schema of the version that the table starts from.
    pub fn new<S, F>(table: Table, source: S, expressions: Vec<F>) -> Self
    where
        S: Structure<'a> + Send + Sync,
        F: Fn(&cel::Value, &cel::Value, &Budget) -> cel::Result<cel::Value> + Send + Sync + 'a,
    {
        let evaluate = move |index: usize, name: &str, path: &Path, parent: &Value| {
            let absent = || cel::Error::new("no such field");
            let parent = cel::Value::of(parent, source.descend(path).ok_or_else(absent)?);
            let this = parent.member(name).ok_or_else(absent)?;
            let budget = Budget::new();
            budget.begin_rule();
            Ok(expressions[index](this, &parent, &budget)?.to_json())
        };
        Self { table, evaluate: Box::new(evaluate) }
    }
}
