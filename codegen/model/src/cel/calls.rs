//! Checks operators and calls of functions.

use std::borrow::Cow;
use std::sync::Arc;

use cel::common::ast::{CallExpr, Expr as Node, LiteralValue, operators};
use cel::parser::Expression as Syntax;
use keelgen_support::cel::{Budget, Value};
use keelgen_support::pattern::Pattern;
use keelgen_support::suggest::did_you_mean;

use super::check::{Checked, Checker, qualified_name};
use super::signature::{KUBERNETES, Library, Overload, PROTOVALIDATE, TYPE_PARAMETERS};
use super::{Argument, Expr, Function, Kind, Type, macros};

impl Checker<'_> {
    fn library(&self) -> &'static Library {
        if self.protobuf.is_some() { &PROTOVALIDATE } else { &KUBERNETES }
    }

    pub(super) fn call(&mut self, syntax: &Syntax, call: &CallExpr) -> Checked {
        let name = call.func_name.trim_start_matches('.');
        if let Some(checked) = self.lazy_operator(syntax, name, call)? {
            return Ok(checked);
        }
        if let Some(checked) = self.macro_call(syntax, name, call)? {
            return Ok(checked);
        }
        let qualified = call.target.as_deref().and_then(qualified_name).map(|namespace| format!("{namespace}.{name}"));
        let (name, receiver) = match &qualified {
            Some(qualified) if !self.library().overloads(qualified).is_empty() => (qualified.as_str(), None),
            _ => (name, call.target.as_deref()),
        };
        if self.library().overloads(name).is_empty() {
            return Err(self.error(syntax, unknown_function(self.library(), name, qualified.as_deref())));
        }
        let written: Vec<_> = receiver.into_iter().chain(&call.args).collect();
        let literals_before = self.uniform.len();
        let arguments = written.iter().map(|argument| self.expr(argument)).collect::<Checked<Vec<_>>>()?;
        if name == "format" && self.protobuf.is_none() {
            self.check_template(&written, &arguments)?;
            // The arguments of `format` are the one place where a list may mix types.
            self.uniform.truncate(literals_before);
        }
        let (function, ty) = self.overload(syntax, name, receiver.is_some(), &arguments)?;
        Ok(Expr { kind: self.prepared(function, &written, arguments)?, ty })
    }

    /// Checks the short-circuiting operators, and `.?`, whose second operand is a field name.
    fn lazy_operator(&mut self, syntax: &Syntax, name: &str, call: &CallExpr) -> Checked<Option<Expr>> {
        let (kind, ty) = match (name, call.target.as_deref(), &call.args[..]) {
            (operators::LOGICAL_AND | operators::LOGICAL_OR, None, [left, right]) => {
                let role = format!("an operand of `{}`", name.trim_matches('_'));
                let (left, right) = (self.expect(left, &Type::Bool, &role)?, self.expect(right, &Type::Bool, &role)?);
                let kind = if name == operators::LOGICAL_AND { Kind::And } else { Kind::Or };
                (kind(left.into(), right.into()), Type::Bool)
            }
            (operators::CONDITIONAL, None, [condition, then, otherwise]) => {
                let ty = self.inference.fresh();
                let condition = self.expect(condition, &Type::Bool, "the condition before `?`")?;
                let then = self.expect(then, &ty, "the value before `:`")?;
                let otherwise = self.expect(otherwise, &ty, "like the value before it, the value after `:`")?;
                (Kind::Conditional(condition.into(), then.into(), otherwise.into()), ty)
            }
            ("or" | "orValue", Some(optional), [other]) => {
                let inner = self.inference.fresh();
                let optional_type = Type::optional(inner.clone());
                let optional = self.expect(optional, &optional_type, &format!("the value before `.{name}`"))?;
                let (kind, ty): (fn(_, _) -> _, _) =
                    if name == "or" { (Kind::OrOptional, optional_type) } else { (Kind::OrValue, inner) };
                let other = self.expect(other, &ty, &format!("the argument of `{name}`"))?;
                (kind(optional.into(), other.into()), ty)
            }
            (
                operators::OPT_SELECT,
                None,
                [operand, Syntax { expr: Node::Literal(LiteralValue::String(name)), .. }],
            ) => {
                let (operand, field, ty) = self.member(syntax, operand, name.inner())?;
                (Kind::SelectOptional(operand, field), Type::optional(ty))
            }
            _ => return Ok(None),
        };
        Ok(Some(Expr { kind, ty }))
    }

    /// Resolves an overload to its function and result type. The type is `dyn` if the matching overloads disagree.
    pub(super) fn overload(
        &mut self,
        syntax: &Syntax,
        name: &str,
        is_method: bool,
        arguments: &[Expr],
    ) -> Checked<(&'static Function, Type)> {
        let mut found: Option<(_, Type)> = None;
        for overload in self.library().overloads(name) {
            if overload.is_method != is_method || overload.parameters.len() != arguments.len() {
                continue;
            }
            let first = self.inference.reserve(TYPE_PARAMETERS);
            let instance = |ty: &Type| ty.replacing(&|parameter| Type::Parameter(first + parameter));
            let parameters: Vec<_> = overload.parameters.iter().map(instance).collect();
            if self.inference.fit(arguments.iter().map(|argument| &argument.ty).zip(&parameters)) {
                let result = self.inference.resolve(&instance(&overload.result));
                let (_, ty) = found.get_or_insert((overload.function, result.clone()));
                if *ty != result {
                    *ty = Type::Dyn;
                }
            }
        }
        found.ok_or_else(|| self.error(syntax, mismatch(name, is_method, arguments, self.library().overloads(name))))
    }

    /// Compiles a constant pattern or converts a constant ahead of time, as the API server does when it installs a
    /// rule.
    fn prepared(&self, function: &'static Function, written: &[&Syntax], mut arguments: Vec<Expr>) -> Checked<Kind> {
        if let (Some(compiled), [_, pattern, ..], [_, at, ..]) =
            (function.with_compiled_pattern(), &mut *arguments, written)
            && let Some(Value::String(source)) = pattern.constant()
        {
            let parsed = Pattern::parse(source).map_err(|error| self.error(at, format!("invalid pattern: {error}")))?;
            pattern.kind = Kind::Pattern(Arc::new(parsed));
            return Ok(Kind::Call(compiled, arguments));
        }
        if let (["convert", _], [argument], [at]) = (function.path, &*arguments, written)
            && let Some(constant) = argument.constant()
        {
            let converted = (function.call)(&Budget::new(), &[Argument::Value(Cow::Borrowed(constant))]);
            return converted.map(Kind::Constant).map_err(|error| self.error(at, format!("invalid constant: {error}")));
        }
        // The API server never evaluates `x` in `x in []`.
        if let (["operators", "is_in"], [_, list]) = (function.path, &*arguments)
            && matches!(list.constant(), Some(Value::List(list)) if list.items().is_empty())
        {
            return Ok(Kind::Constant(Value::Bool(false)));
        }
        Ok(Kind::Call(function, arguments))
    }
}

fn unknown_function(library: &Library, name: &str, qualified: Option<&str>) -> String {
    if let Some(usage) = macros::usage(name) {
        return format!("`{name}` is written {usage}");
    }
    let namespace = qualified.and_then(|qualified| qualified.strip_suffix(name));
    let is_library = namespace.is_some_and(|namespace| library.names().any(|known| known.starts_with(namespace)));
    let name = qualified.filter(|_| is_library).unwrap_or(name);
    format!(
        "unknown function `{name}`{}",
        did_you_mean(name, library.names().chain(macros::names().map(|name| name as &str)))
    )
}

fn mismatch(name: &str, is_method: bool, arguments: &[Expr], overloads: &[Overload]) -> String {
    let types: Vec<_> = arguments.iter().map(|argument| argument.ty.to_string()).collect();
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        let hint = match &types[..] {
            [a, b] if a == b && a.contains("object") => {
                ": objects from different parts of a schema have different types"
            }
            _ => "",
        };
        return format!("`{}` does not apply to {}{hint}", name.replace(['_', '@'], ""), types.join(" and "));
    }
    let given = match types.split_first().filter(|_| is_method) {
        Some((receiver, others)) => format!("{receiver}.{name}({})", others.join(", ")),
        None => format!("{name}({})", types.join(", ")),
    };
    let mut known: Vec<_> = overloads.iter().filter_map(|overload| overload.signature.split(" -> ").next()).collect();
    known.dedup();
    format!("there is no `{given}`, only `{}`", known.join("`, `"))
}
