//! Functions that take a regular expression. Those ending in `_compiled` are for constant patterns.

use super::budget::count_characters;
use super::{Budget, Error, Result, Value, native, operators, strings};
use crate::pattern::Pattern;

/// The work charged for compiling a pattern: a fixed amount, and an amount per byte.
const COMPILING: (usize, usize) = (200, 20);

pub(super) fn charge(budget: &Budget, text: &str, pattern: &Pattern) -> Result<()> {
    let text_cost = if text.len() < 10 { 1 } else { (count_characters(text) + 1).div_ceil(10) };
    budget.charge_call(text_cost.saturating_mul(pattern.source().len().div_ceil(4)))
}

/// `text.matches(pattern)`.
pub fn matches(budget: &Budget, text: &Value, pattern: &Value) -> Result<bool> {
    let Value::String(text) = text else { return Err(operators::mismatch("matches", text, false)) };
    native::matches(budget, text, &compile(budget, pattern, "")?)
}

/// `text.matches('pattern')`.
pub fn matches_compiled(budget: &Budget, text: &Value, pattern: &Pattern) -> Result<bool> {
    native::matches(budget, strings::operand(text)?, pattern)
}

/// `text.find(pattern)`.
pub fn find(budget: &Budget, text: &Value, pattern: &Value) -> Result<String> {
    find_compiled(budget, text, &compile(budget, pattern, "Illegal regex: ")?)
}

/// `text.find('pattern')`.
pub fn find_compiled(budget: &Budget, text: &Value, pattern: &Pattern) -> Result<String> {
    let text = strings::operand(text)?;
    charge(budget, text, pattern)?;
    Ok(pattern.find(text).unwrap_or_default().to_owned())
}

/// `text.findAll(pattern)`.
pub fn find_all(budget: &Budget, text: &Value, pattern: &Value) -> Result<Value> {
    find_some(budget, text, pattern, &Value::Int(-1))
}

/// `text.findAll('pattern')`.
pub fn find_all_compiled(budget: &Budget, text: &Value, pattern: &Pattern) -> Result<Value> {
    find_some_compiled(budget, text, pattern, &Value::Int(-1))
}

/// `text.findAll(pattern, limit)`.
pub fn find_some(budget: &Budget, text: &Value, pattern: &Value, limit: &Value) -> Result<Value> {
    find_some_compiled(budget, text, &compile(budget, pattern, "Illegal regex: ")?, limit)
}

/// `text.findAll('pattern', limit)`.
pub fn find_some_compiled(budget: &Budget, text: &Value, pattern: &Pattern, limit: &Value) -> Result<Value> {
    let (text, &Value::Int(limit)) = (strings::operand(text)?, limit) else { return Err(Error::no_overload()) };
    charge(budget, text, pattern)?;
    let found = pattern.find_all(text, Some(strings::at_most(limit)));
    budget.allocate(found.len())?;
    Ok(Value::list(found))
}

fn compile(budget: &Budget, pattern: &Value, context: &str) -> Result<Pattern> {
    let source = strings::operand(pattern)?;
    budget.step(COMPILING.0 + source.len().saturating_mul(COMPILING.1))?;
    Pattern::parse(source).map_err(|error| Error::new(format!("{context}error parsing regexp: {error}")))
}
