//! Checks literals: scalars, lists, maps, and the templates of `format`.

use cel::common::ast::{EntryExpr, Expr as Node, ListExpr, LiteralValue, MapExpr};
use cel::parser::Expression as Syntax;
use keelgen_support::cel::Value;
use keelgen_support::cel::interpolate::{Piece, pieces};

use super::check::{Checked, Checker};
use super::{CompileError, Element, Entry, Expr, Kind, Type};

/// Types that must be equal once they are inferred.
pub(super) struct Uniform {
    offset: usize,
    what: &'static str,
    types: Vec<Type>,
}

pub(super) fn constant(literal: &LiteralValue) -> Expr {
    let (value, ty) = match literal {
        LiteralValue::Null => (Value::Null, Type::Null),
        LiteralValue::Boolean(value) => (Value::Bool(*value.inner()), Type::Bool),
        LiteralValue::Int(number) => (Value::Int(*number.inner()), Type::Int),
        LiteralValue::UInt(number) => (Value::Uint(*number.inner()), Type::Uint),
        LiteralValue::Double(number) => (Value::Double(*number.inner()), Type::Double),
        LiteralValue::String(text) => (text.inner().into(), Type::String),
        LiteralValue::Bytes(bytes) => (Value::bytes(bytes.inner()), Type::Bytes),
    };
    Expr { kind: Kind::Constant(value), ty }
}

impl Element {
    fn constant(&self) -> Option<Value> {
        self.value.constant().filter(|_| !self.optional).cloned()
    }
}

impl Checker<'_> {
    pub(super) fn list(&mut self, syntax: &Syntax, list: &ListExpr) -> Checked {
        let written = list.elements.iter().enumerate();
        let checked = written.map(|(position, item)| self.element(item, list.optional_indices.contains(&position)));
        let (elements, types): (Vec<_>, _) = checked.collect::<Checked<_>>()?;
        let ty = Type::list(self.join(syntax, "items of a list", types));
        let constants: Option<Vec<_>> = elements.iter().map(Element::constant).collect();
        Ok(Expr { kind: constants.map_or(Kind::List(elements), |items| Kind::Constant(Value::list(items))), ty })
    }

    pub(super) fn map(&mut self, syntax: &Syntax, map: &MapExpr) -> Checked {
        let (mut entries, mut value_types) = (Vec::new(), Vec::new());
        for entry in &map.entries {
            let EntryExpr::MapEntry(entry) = &entry.expr else { return Err(self.error(syntax, "this is not a map")) };
            let key = self.expr(&entry.key)?;
            let (element, ty) = self.element(&entry.value, entry.optional)?;
            entries.push(Entry { key, element });
            value_types.push(ty);
        }
        let key_type = self.join(syntax, "keys of a map", entries.iter().map(|entry| entry.key.ty.clone()).collect());
        let ty = Type::map(key_type, self.join(syntax, "values of a map", value_types));
        let constant = |entry: &Entry| entry.key.constant().cloned().zip(entry.element.constant());
        let constants: Option<Vec<_>> = entries.iter().map(constant).collect();
        Ok(Expr { kind: constants.map_or(Kind::Map(entries), |entries| Kind::Constant(Value::map(entries))), ty })
    }

    /// An item or value, and the type of what it adds to its list or map.
    fn element(&mut self, syntax: &Syntax, optional: bool) -> Checked<(Element, Type)> {
        let value = self.expr(syntax)?;
        let ty = match &value.ty {
            Type::Optional(inner) if optional => Type::clone(inner),
            other if optional => {
                return Err(self.error(syntax, format!("a value marked with `?` must be an optional, not {other}")));
            }
            other => other.clone(),
        };
        Ok((Element { value, optional }, ty))
    }

    fn join(&mut self, syntax: &Syntax, what: &'static str, types: Vec<Type>) -> Type {
        let joined = types.iter().cloned().reduce(|joined, next| match self.inference.fit([(&joined, &next)]) {
            true => joined.most_general(&next).clone(),
            false => Type::Dyn,
        });
        self.uniform.push(Uniform { offset: self.offset(syntax), what, types });
        joined.unwrap_or_else(|| self.inference.fresh())
    }

    pub(super) fn check_uniform_literals(&self) -> Checked<()> {
        for Uniform { offset, what, types } in &self.uniform {
            let mut types = types.iter().map(|ty| self.inference.settle(ty));
            if let Some(first) = types.next()
                && let Some(other) = types.find(|other| *other != first)
            {
                let message = format!(
                    "the {what} must be of one type, not {first} and {other}; wrap each in `dyn()` to mix them"
                );
                return Err(CompileError { offset: *offset, message });
            }
        }
        Ok(())
    }

    /// Checks a literal format string against a literal list of arguments.
    pub(super) fn check_template(&mut self, written: &[&Syntax], checked: &[Expr]) -> Checked<()> {
        let ([at, Syntax { expr: Node::List(list), .. }], [template, _]) = (written, checked) else { return Ok(()) };
        let (Node::Literal(_), Some(Value::String(template))) = (&at.expr, template.constant()) else { return Ok(()) };
        let items = match checked.last().map(|list| &list.kind) {
            Some(Kind::List(elements)) => elements.iter().map(|element| element.value.clone()).collect(),
            // A constant list has lost the types of its items.
            _ => list.elements.iter().map(|item| self.expr(item)).collect::<Checked<Vec<_>>>()?,
        };
        let mut arguments = list.elements.iter().zip(&items);
        for piece in pieces(template) {
            let Piece::Clause { verb, .. } = piece.map_err(|error| self.error(at, error.to_string()))? else {
                continue;
            };
            match arguments.next() {
                None => return Err(self.error(at, "the template has more clauses than there are arguments")),
                Some((argument, item)) if !formats(verb, item) => {
                    return Err(self.error(argument, format!("`%{verb}` cannot format this {}", item.ty)));
                }
                Some(_) => {}
            }
        }
        match arguments.next() {
            Some((extra, _)) => Err(self.error(extra, "the template has no clause for this argument")),
            None => Ok(()),
        }
    }
}

fn formats(verb: char, item: &Expr) -> bool {
    let ty = &item.ty;
    match (verb, ty) {
        ('s', _) if matches!(item.kind, Kind::List(_) | Kind::Map(_)) => {
            item.children().into_iter().all(|part| formats(verb, part))
        }
        (_, Type::Dyn | Type::Parameter(_)) => true,
        ('s', _) => !matches!(ty, Type::Object(_) | Type::Metadata(_) | Type::Optional(_) | Type::Library(_)),
        ('f' | 'e', _) => matches!(ty, Type::Double | Type::String),
        (_, Type::Int | Type::Uint) | ('b', Type::Bool) | ('x' | 'X', Type::String | Type::Bytes) => true,
        _ => false,
    }
}
