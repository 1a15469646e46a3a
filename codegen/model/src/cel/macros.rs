//! Checks the macros: calls whose arguments are not plain values.

use cel::common::ast::{CallExpr, Expr as Node, LiteralValue};
use cel::parser::Expression as Syntax;

use super::check::{Checked, Checker};
use super::{Expr, Kind, Loop, Macro, Type, cost};

/// The usage text for each call that is not in the function table.
const USAGES: [(&str, &str); 15] = [
    ("has", "`has(object.field)`"),
    ("all", "`list.all(item, test)` or `list.all(index, item, test)`"),
    ("exists", "`list.exists(item, test)` or `list.exists(index, item, test)`"),
    ("exists_one", "`list.exists_one(item, test)` or `list.exists_one(index, item, test)`"),
    ("existsOne", "`list.existsOne(index, item, test)`"),
    ("filter", "`list.filter(item, test)`"),
    ("map", "`list.map(item, value)` or `list.map(item, test, value)`"),
    ("transformList", "`list.transformList(index, item, value)`, with or without a test before the value"),
    ("transformMap", "`map.transformMap(key, item, value)`, with or without a test before the value"),
    ("transformMapEntry", "`map.transformMapEntry(key, item, entries)`, with or without a test before the entries"),
    ("sortBy", "`list.sortBy(item, key)`"),
    ("optMap", "`optional.optMap(item, value)`"),
    ("optFlatMap", "`optional.optFlatMap(item, optional)`"),
    ("or", "`optional.or(optional)`"),
    ("orValue", "`optional.orValue(value)`"),
];

pub(super) fn usage(name: &str) -> Option<&'static str> {
    USAGES.iter().find(|(known, _)| *known == name).map(|(_, usage)| *usage)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    USAGES.iter().map(|(name, _)| *name)
}

/// Returns the looping macro that a call refers to, and how many of its arguments are variables.
fn loop_form(name: &str, arguments: usize) -> Option<(Macro, usize)> {
    Some(match (name, arguments) {
        ("all", 2 | 3) => (Macro::All, arguments - 1),
        ("exists", 2 | 3) => (Macro::Exists, arguments - 1),
        ("exists_one", 2 | 3) | ("existsOne", 3) => (Macro::ExistsOne, arguments - 1),
        ("filter", 2) => (Macro::Filter, 1),
        ("map", 2 | 3) => (Macro::Map, 1),
        ("sortBy", 2) => (Macro::SortBy, 1),
        ("transformList", 3 | 4) => (Macro::Map, 2),
        ("transformMap", 3 | 4) => (Macro::TransformMap, 2),
        ("transformMapEntry", 3 | 4) => (Macro::TransformMapEntry, 2),
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn macro_call(&mut self, syntax: &Syntax, name: &str, call: &CallExpr) -> Checked<Option<Expr>> {
        Ok(Some(match (name, call.target.as_deref(), &call.args[..], loop_form(name, call.args.len())) {
            ("has", None, [argument @ Syntax { expr: Node::Select(select), .. }], _) => {
                let (operand, field, _) = self.member(argument, &select.operand, &select.field)?;
                Expr { kind: Kind::Has(operand, field), ty: Type::Bool }
            }
            ("getField", None, [message, name], _) if self.protobuf.is_some() => match &name.expr {
                Node::Literal(LiteralValue::String(name)) => self.select(syntax, message, name.inner())?,
                _ => return Err(self.error(name, "keelgen needs the name in `getField` to be a string literal")),
            },
            ("optMap" | "optFlatMap", Some(optional), [variable, body], _) => {
                self.optional_map(syntax, name, optional, variable, body)?
            }
            (_, Some(range), [leading @ .., body], Some((kind, variables))) => {
                let (variables, filter) = leading.split_at(variables);
                self.each(name, kind, range, variables, filter.first(), body)?
            }
            _ => return Ok(None),
        }))
    }

    fn optional_map(
        &mut self,
        syntax: &Syntax,
        name: &str,
        optional: &Syntax,
        variable: &Syntax,
        body: &Syntax,
    ) -> Checked {
        let (inner, result) = (self.inference.fresh(), Type::optional(self.inference.fresh()));
        let optional = self.expect(optional, &Type::optional(inner.clone()), &format!("the value before `.{name}`"))?;
        let variable = self.bind(variable, inner)?;
        let body = if name == "optMap" {
            let arguments = vec![self.expr(body)?];
            let (function, ty) = self.overload(syntax, "optional.of", false, &arguments)?;
            Expr { kind: Kind::Call(function, arguments), ty }
        } else {
            self.expect(body, &result, "the last argument of `optFlatMap`")?
        };
        self.locals.pop();
        Ok(Expr { ty: body.ty.clone(), kind: Kind::AndThen(optional.into(), variable, body.into()) })
    }

    fn each(
        &mut self,
        name: &str,
        kind: Macro,
        written_range: &Syntax,
        variables: &[Syntax],
        filter: Option<&Syntax>,
        body: &Syntax,
    ) -> Checked {
        let range = self.expr(written_range)?;
        let (first_type, second_type) = match &range.ty {
            Type::List(item) if variables.len() == 1 => (Type::clone(item), Type::Dyn),
            Type::List(item) => (Type::Int, Type::clone(item)),
            Type::Map(key, value) if kind != Macro::SortBy => (Type::clone(key), Type::clone(value)),
            open if open.is_open() => (Type::Dyn, Type::Dyn),
            other => {
                return Err(self.error(written_range, format!("`{name}` cannot loop over a value of type {other}")));
            }
        };
        let outer = self.locals.len();
        let mut names =
            variables.iter().zip([first_type.clone(), second_type]).map(|(variable, ty)| self.bind(variable, ty));
        let (first, second) = (names.next().transpose()?.unwrap_or_default(), names.next().transpose()?);
        if second.as_ref() == Some(&first) {
            return Err(self.error(body, format!("both variables of `{name}` are named `{first}`")));
        }
        let test = format!("the test of `{name}`");
        let filter = filter.map(|filter| self.expect(filter, &Type::Bool, &test)).transpose()?;
        let (body, ty) = match kind {
            Macro::All | Macro::Exists | Macro::ExistsOne => (self.expect(body, &Type::Bool, &test)?, Type::Bool),
            Macro::Filter => (self.expect(body, &Type::Bool, &test)?, Type::list(first_type)),
            Macro::Map | Macro::TransformMap => {
                let body = self.expr(body)?;
                let item = body.ty.clone();
                (body, if kind == Macro::Map { Type::list(item) } else { Type::map(first_type, item) })
            }
            Macro::TransformMapEntry => {
                let entries = Type::map(self.inference.fresh(), self.inference.fresh());
                (self.expect(body, &entries, "the last argument of `transformMapEntry`")?, entries)
            }
            Macro::SortBy => {
                let key = self.expr(body)?;
                self.overload(body, "_<_", false, &[key.clone(), key.clone()])?;
                (key, Type::list(first_type))
            }
        };
        self.locals.truncate(outer);
        let cost = cost::of_iteration(kind, filter.as_ref(), &body);
        Ok(Expr { kind: Kind::Loop(Box::new(Loop { kind, range, first, second, filter, body, cost })), ty })
    }

    fn bind(&mut self, variable: &Syntax, ty: Type) -> Checked<String> {
        match &variable.expr {
            Node::Ident(name) if name != "__result__" => {
                self.locals.push((name.clone(), ty));
                Ok(name.clone())
            }
            _ => Err(self.error(variable, "this must be a name for the macro's variable")),
        }
    }
}
