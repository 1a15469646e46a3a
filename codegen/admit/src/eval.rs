//! Evaluates a type-checked CEL expression. Operators, functions and macros are implemented in `keelgen_support::cel`.

use std::borrow::Cow;

use keelgen_model::cel::{Argument, Element, Entry, Expr, Expression, Field, Function, Kind, Loop, Macro};
use keelgen_support::cel::{self, Budget, Error, Result, Value, access};

/// Evaluates an expression. The caller must first reset the per-rule cost limit with [`Budget::begin_rule`].
pub(crate) fn evaluate(expression: &Expression, variables: &[(&str, Value)], budget: &Budget) -> Result<Value> {
    Scope { budget, variables, outer: None }.value(expression.root())
}

/// Like [`evaluate`], for an expression that returns a boolean.
pub(crate) fn holds(expression: &Expression, variables: &[(&str, Value)], budget: &Budget) -> Result<bool> {
    Scope { budget, variables, outer: None }.holds(expression.root())
}

/// The variables that are visible to a subexpression.
struct Scope<'a> {
    budget: &'a Budget,
    variables: &'a [(&'a str, Value)],
    outer: Option<&'a Scope<'a>>,
}

impl Scope<'_> {
    fn value(&self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            Kind::Constant(_) | Kind::Variable(_) | Kind::Select(..) => self.in_place(expr).map(Cow::into_owned),
            Kind::Has(..) | Kind::And(..) | Kind::Or(..) => self.holds(expr).map(Value::Bool),
            Kind::Pattern(pattern) => Ok(pattern.source().into()),
            Kind::SelectOptional(operand, field) => access::select_optional(&*self.in_place(operand)?, &field.written),
            Kind::Conditional(condition, then, otherwise) => {
                self.value(if self.holds(condition)? { then } else { otherwise })
            }
            Kind::OrOptional(optional, other) => {
                self.option(optional)?.map_or_else(|| self.value(other), |value| Ok(Value::optional(Some(value))))
            }
            Kind::OrValue(optional, other) => self.option(optional)?.map_or_else(|| self.value(other), Ok),
            Kind::AndThen(optional, name, body) => self
                .option(optional)?
                .map_or(Ok(Value::optional(None)), |value| self.with(&[(name, value)]).value(body)),
            Kind::Call(function, arguments) => self.call(function, arguments),
            Kind::List(elements) => self.list(elements),
            Kind::Map(entries) => self.map(entries),
            Kind::Loop(each) => self.run(each),
        }
    }

    /// Evaluates `expr`, borrowing the result if it is a constant or part of a variable.
    fn in_place<'v>(&'v self, expr: &'v Expr) -> Result<Cow<'v, Value>> {
        match &expr.kind {
            Kind::Constant(value) => Ok(Cow::Borrowed(value)),
            Kind::Variable(name) => self.variable(name).map(Cow::Borrowed),
            Kind::Select(operand, Field { wire, unset: Some(unset), .. }) => {
                cel::protovalidate::field(&*self.in_place(operand)?, wire, unset).map(Cow::Owned)
            }
            Kind::Select(operand, field) => match self.in_place(operand)? {
                Cow::Borrowed(operand) => access::select_in_place(operand, &field.written),
                Cow::Owned(operand) => access::select(&operand, &field.written).map(Cow::Owned),
            },
            _ => self.value(expr).map(Cow::Owned),
        }
    }

    fn holds(&self, expr: &Expr) -> Result<bool> {
        match &expr.kind {
            Kind::Has(operand, field) => access::has(&*self.in_place(operand)?, &field.written),
            Kind::And(left, right) => cel::and(|| self.holds(left), || self.holds(right)),
            Kind::Or(left, right) => cel::or(|| self.holds(left), || self.holds(right)),
            Kind::Conditional(condition, then, otherwise) => {
                self.holds(if self.holds(condition)? { then } else { otherwise })
            }
            Kind::Call(Function { path: ["operators", "not"], .. }, operands) if operands.len() == 1 => {
                self.holds(&operands[0]).map(|holds| !holds)
            }
            Kind::Call(function, arguments) => self.call(function, arguments)?.to_bool(),
            _ => self.in_place(expr)?.to_bool(),
        }
    }

    fn option(&self, expr: &Expr) -> Result<Option<Value>> {
        self.value(expr)?.to_option()
    }

    fn with<'s>(&'s self, variables: &'s [(&'s str, Value)]) -> Scope<'s> {
        Scope { budget: self.budget, variables, outer: Some(self) }
    }

    fn variable(&self, name: &str) -> Result<&Value> {
        match (self.variables.iter().find(|(known, _)| *known == name), self.outer) {
            (Some((_, value)), _) => value.read(),
            (None, Some(outer)) => outer.variable(name),
            (None, None) => Err(Error::new(format!("no such attribute(s): {name}"))),
        }
    }

    fn call(&self, function: &Function, arguments: &[Expr]) -> Result<Value> {
        match arguments {
            [a] => (function.call)(self.budget, &[self.argument(a)?]),
            [a, b] => (function.call)(self.budget, &[self.argument(a)?, self.argument(b)?]),
            _ => (function.call)(self.budget, &arguments.iter().map(|a| self.argument(a)).collect::<Result<Vec<_>>>()?),
        }
    }

    fn argument<'e>(&'e self, expr: &'e Expr) -> Result<Argument<'e>> {
        match &expr.kind {
            Kind::Pattern(pattern) => Ok(Argument::Pattern(pattern)),
            _ => self.in_place(expr).map(Argument::Value),
        }
    }

    fn element(&self, element: &Element) -> Result<Option<Value>> {
        if element.optional { self.option(&element.value) } else { self.value(&element.value).map(Some) }
    }

    fn list(&self, elements: &[Element]) -> Result<Value> {
        let items = elements.iter().filter_map(|element| self.element(element).transpose());
        items.collect::<Result<Vec<_>>>().map(Value::list)
    }

    fn map(&self, entries: &[Entry]) -> Result<Value> {
        let entries = entries.iter().map(|entry| Ok((self.value(&entry.key)?, self.element(&entry.element)?)));
        entries.collect::<Result<Vec<_>>>().map(Value::map_of_present)
    }

    fn run(&self, each: &Loop) -> Result<Value> {
        let (range, first) = (self.in_place(&each.range)?, each.first.as_str());
        match &each.second {
            Some(second) => self.iterate(each, range.pairs()?.map(|(key, item)| [(first, key), (second, item)])),
            None => self.iterate(each, range.elements()?.map(|item| [(first, item)])),
        }
    }

    /// Runs a loop. Each item of `iterations` holds the variable bindings for one iteration.
    fn iterate<'v, const N: usize>(
        &self,
        each: &Loop,
        iterations: impl Iterator<Item = [(&'v str, Value); N]>,
    ) -> Result<Value> {
        type Bindings<'v, const N: usize> = [(&'v str, Value); N];
        let runner = self.budget.each(each.cost);
        let body = |bindings: Bindings<'v, N>| self.with(&bindings).value(&each.body);
        let test = |bindings: Bindings<'v, N>| self.with(&bindings).holds(&each.body);
        let filter = |bindings: Bindings<'v, N>| {
            each.filter.as_ref().map_or(Ok(true), |filter| self.with(&bindings).holds(filter))
        };
        let first = |bindings: Bindings<'v, N>| bindings.into_iter().next().map_or(Value::Null, |(_, value)| value);
        let keyed = |bindings: Bindings<'v, N>| Ok((first(bindings.clone()), body(bindings)?));
        Ok(match each.kind {
            Macro::All => runner.all(iterations, test)?.into(),
            Macro::Exists => runner.exists(iterations, test)?.into(),
            Macro::ExistsOne => runner.exists_one(iterations, test)?.into(),
            Macro::Filter => Value::list(runner.filter(iterations, test)?.into_iter().map(first)),
            Macro::Map => Value::list(runner.filter_map(iterations, filter, body)?),
            Macro::TransformMap => Value::map(runner.filter_map(iterations, filter, keyed)?),
            Macro::TransformMapEntry => cel::entries(self.budget, runner.filter_map(iterations, filter, body)?)?,
            Macro::SortBy => cel::lists::sort_by(self.budget, runner.map(iterations, keyed)?)?,
        })
    }
}

#[cfg(test)]
mod tests;
