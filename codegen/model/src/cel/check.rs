//! Type-checks the syntax tree and builds the typed tree. Calls, macros and literals are in separate files.

use cel::common::ast::{Expr as Node, SourceInfo};
use cel::parser::Expression as Syntax;
use keelgen_support::cel::{Value, escape, unescape};
use keelgen_support::suggest::did_you_mean;

use super::fields::{field_names, field_type, type_of};
use super::literals::Uniform;
use super::parse::{MAX_DEPTH, too_deep};
use super::protobuf::{Bindings, folded};
use super::signature::parse_type;
use super::types::Inference;
use super::{CompileError, Expect, Expr, Field, Kind, Type, Variable};

/// A type can double in size with each macro, so its size has to be limited.
const MAX_TYPE_SIZE: usize = 256;
/// The parser turns chains of `&&` and `||` into balanced trees, and does not count their levels.
const MAX_TREE_DEPTH: u16 = MAX_DEPTH + 16;

/// The identifiers that name a type.
const TYPE_NAMES: [&str; 15] = [
    "bool",
    "bytes",
    "double",
    "int",
    "list",
    "map",
    "null_type",
    "string",
    "type",
    "uint",
    "optional_type",
    "google.protobuf.Duration",
    "google.protobuf.Timestamp",
    "net.IP",
    "net.CIDR",
];

pub(super) type Checked<T = Expr> = Result<T, CompileError>;

pub(super) struct Checker<'a> {
    positions: &'a SourceInfo,
    variables: &'a [Variable<'a>],
    /// Set for a protovalidate rule, which has no `variables`.
    pub(super) protobuf: Option<&'a Bindings<'a>>,
    used: Vec<String>,
    depth: u16,
    /// The variables of the enclosing macros, innermost last.
    pub(super) locals: Vec<(String, Type)>,
    pub(super) inference: Inference,
    /// The literals whose items must all have the same type after inference.
    pub(super) uniform: Vec<Uniform>,
}

/// Returns the typed tree and the names of the variables that it reads.
pub(super) fn check(
    syntax: &Syntax,
    positions: &SourceInfo,
    variables: &[Variable<'_>],
    protobuf: Option<&Bindings<'_>>,
    expect: Expect,
) -> Checked<(Expr, Vec<String>)> {
    let (used, locals, uniform) = Default::default();
    let mut checker =
        Checker { positions, variables, protobuf, used, depth: 0, locals, inference: Inference::default(), uniform };
    let mut root = checker.expr(syntax)?;
    if protobuf.is_none() {
        checker.check_uniform_literals()?;
    }
    checker.settle(&mut root);
    let expected = match expect {
        Expect::Bool => &Type::Bool,
        Expect::String => &Type::String,
        Expect::Outcome if !matches!(root.ty, Type::Bool | Type::String | Type::Dyn) => {
            return Err(CompileError::new(0, format!("the expression must give a bool or a string, not {}", root.ty)));
        }
        Expect::Outcome | Expect::Any => &root.ty,
    };
    if root.ty != *expected {
        return Err(CompileError::new(0, format!("the expression must give a {expected}, not {}", root.ty)));
    }
    Ok((root, checker.used))
}

impl Checker<'_> {
    pub(super) fn expr(&mut self, syntax: &Syntax) -> Checked {
        if self.depth == MAX_TREE_DEPTH {
            return Err(self.error(syntax, too_deep()));
        }
        self.depth += 1;
        let Expr { kind, ty } = match &syntax.expr {
            Node::Literal(literal) => Ok(super::literals::constant(literal)),
            Node::Ident(name) => self.identifier(syntax, name),
            Node::Select(select) => match qualified_name(syntax).and_then(|name| self.named_constant(&name)) {
                Some(constant) => Ok(constant),
                None => self.select(syntax, &select.operand, &select.field),
            },
            Node::Call(call) => self.call(syntax, call),
            Node::List(list) => self.list(syntax, list),
            Node::Map(map) => self.map(syntax, map),
            _ => Err(self.error(syntax, "a rule cannot build an object of a named type")),
        }?;
        self.depth -= 1;
        let ty = self.inference.resolve(&ty);
        if ty.size() > MAX_TYPE_SIZE {
            return Err(self.error(syntax, "the type of this value is too complex"));
        }
        Ok(Expr { kind: if self.protobuf.is_some() { folded(kind) } else { kind }, ty })
    }

    fn named_constant(&self, name: &str) -> Option<Expr> {
        type_constant(name).or_else(|| self.protobuf?.enum_value(name))
    }

    /// Checks a subexpression whose type must match `expected`. `role` describes it in the error.
    pub(super) fn expect(&mut self, syntax: &Syntax, expected: &Type, role: &str) -> Checked {
        let expr = self.expr(syntax)?;
        if self.inference.fit([(&expr.ty, expected)]) {
            return Ok(expr);
        }
        Err(self.error(syntax, format!("{role} must be {}, not {}", self.inference.resolve(expected), expr.ty)))
    }

    pub(super) fn offset(&self, syntax: &Syntax) -> usize {
        self.positions.offset_for(syntax.id).map_or(0, |(start, _)| start as usize)
    }

    pub(super) fn error(&self, syntax: &Syntax, message: impl Into<String>) -> CompileError {
        CompileError::new(self.offset(syntax), message)
    }

    fn settle(&self, expr: &mut Expr) {
        expr.ty = self.inference.settle(&expr.ty);
        for child in expr.children_mut() {
            self.settle(child);
        }
    }

    fn identifier(&mut self, syntax: &Syntax, name: &str) -> Checked {
        let name = name.trim_start_matches('.');
        let kind = Kind::Variable(name.to_owned());
        if let Some((_, ty)) = self.locals.iter().rfind(|(local, _)| local == name) {
            return Ok(Expr { kind, ty: ty.clone() });
        }
        if let Some(variable) = self.variables.iter().find(|variable| variable.name == name) {
            let untyped = || self.error(syntax, format!("rules cannot read `{name}`, as its schema has no `type`"));
            let ty = type_of(variable.node).ok_or_else(untyped)?;
            if !self.used.iter().any(|used| used == name) {
                self.used.push(name.to_owned());
            }
            return Ok(Expr { kind, ty: if variable.optional { Type::optional(ty) } else { ty } });
        }
        self.protobuf.and_then(|it| it.variable(name)).or_else(|| type_constant(name)).ok_or_else(|| {
            let locals = self.locals.iter().map(|(local, _)| local.as_str());
            let known = locals.chain(self.variables.iter().map(|variable| variable.name));
            let known = known.chain(self.protobuf.iter().flat_map(|it| &it.variables).map(|(name, ..)| *name));
            self.error(syntax, format!("unknown name `{name}`{}", did_you_mean(name, known)))
        })
    }

    pub(super) fn select(&mut self, syntax: &Syntax, operand: &Syntax, name: &str) -> Checked {
        let (operand, field, ty) = self.member(syntax, operand, name)?;
        let ty = if matches!(operand.ty, Type::Optional(_)) { Type::optional(ty) } else { ty };
        Ok(Expr { kind: Kind::Select(operand, field), ty })
    }

    /// Checks `operand.name` and returns the field's type. An optional operand is unwrapped first.
    pub(super) fn member(
        &mut self,
        syntax: &Syntax,
        operand: &Syntax,
        name: &str,
    ) -> Checked<(Box<Expr>, Field, Type)> {
        let operand = self.expr(operand)?;
        let (wire, ty) = match if let Type::Optional(inner) = &operand.ty { inner } else { &operand.ty } {
            Type::Map(_, value) => (name.to_owned(), Type::clone(value)),
            Type::Message(message) => {
                let (mut field, ty) = self.message_field(syntax, message, name)?;
                field.unset.take_if(|_| matches!(operand.ty, Type::Optional(_)));
                return Ok((Box::new(operand), field, ty));
            }
            object @ (Type::Object(_) | Type::Metadata(_)) => self.property(syntax, object, name)?,
            open if open.is_open() => {
                self.inference.fit([(&Type::Dyn, open)]);
                (name.to_owned(), Type::Dyn)
            }
            other => {
                return Err(
                    self.error(syntax, format!("cannot select `{name}`: a value of type {other} has no fields"))
                );
            }
        };
        let field = match escape(name).filter(|_| wire != name && has_lost_its_schema(&operand)) {
            Some(literal) => Field { written: literal, wire: name.to_owned(), unset: None },
            None => Field { written: name.to_owned(), wire, unset: None },
        };
        Ok((Box::new(operand), field, ty))
    }

    fn property(&self, syntax: &Syntax, object: &Type, name: &str) -> Checked<(String, Type)> {
        let unknown = |hint: String| self.error(syntax, format!("unknown field `{name}`{hint}"));
        let schema = self.variables.first().ok_or_else(|| unknown(String::new()))?.node;
        let is_spelling_of = |wire: &String| !name.contains("__") || escape(wire).as_deref() == Some(name);
        let wire = unescape(name).map(String::from).filter(is_spelling_of).unwrap_or_default();
        if let Some(ty) = field_type(schema, object, &wire) {
            return Ok((wire, ty));
        }
        Err(unknown(match object {
            Type::Metadata(_) => ": rules see only `name` and `generateName` in `metadata`".to_owned(),
            &Type::Object(id) if schema.at(id).properties.contains_key(&wire) => {
                ": rules cannot see a field whose schema has no `type`".to_owned()
            }
            _ => {
                let spellings: Vec<_> = field_names(schema, object).into_iter().filter_map(escape).collect();
                did_you_mean(name, spellings.iter().map(String::as_str))
            }
        }))
    }
}

/// Whether a path starts at an optional value, such as an optional `oldSelf`. The API server does not unescape field
/// names in such a path.
fn has_lost_its_schema(path: &Expr) -> bool {
    match &path.kind {
        Kind::Select(operand, _) | Kind::SelectOptional(operand, _) => has_lost_its_schema(operand),
        Kind::Call(function, arguments) if function.path[0] == "access" => {
            arguments.first().is_some_and(has_lost_its_schema)
        }
        _ => matches!(path.ty, Type::Optional(_)),
    }
}

/// Returns `a.b.c` if the expression is just a dotted name.
pub(super) fn qualified_name(syntax: &Syntax) -> Option<String> {
    match &syntax.expr {
        Node::Ident(name) => Some(name.trim_start_matches('.').to_owned()),
        Node::Select(select) => Some(format!("{}.{}", qualified_name(&select.operand)?, select.field)),
        _ => None,
    }
}

fn type_constant(name: &str) -> Option<Expr> {
    let name = TYPE_NAMES.into_iter().find(|known| *known == name)?;
    let named = parse_type(name).unwrap_or(Type::Library(name));
    Some(Expr { kind: Kind::Constant(Value::Type(name)), ty: Type::Type(named.into()) })
}
