//! Checks the parts of an expression that are particular to protovalidate: messages, enum values, and the constants
//! `rule` and `rules`.

use std::borrow::Cow;

use cel::parser::Expression as Syntax;
use keelgen_support::cel::{Budget, Value, access, protovalidate};
use keelgen_support::proto::{self, Count, fields_of};
use keelgen_support::suggest::did_you_mean;

use super::check::{Checked, Checker};
use super::{Argument, Expr, Field, Kind, Type};
use crate::proto::prost_reflect::DescriptorPool;
use crate::proto::{Tables, unset_value, wrapped_scalar};

/// What a protovalidate rule can refer to.
pub(crate) struct Bindings<'a> {
    pub pool: &'a DescriptorPool,
    pub tables: &'a Tables<'a>,
    /// The names and types of the variables, and the values of those that are constant.
    pub variables: Vec<(&'static str, Type, Option<Value>)>,
}

impl Type {
    /// The type of a protobuf field that is set.
    pub fn of_field(kind: proto::Kind<'_>, count: Count<'_>) -> Self {
        use proto::Kind::*;
        match (count, kind.wrapped()) {
            (Count::Repeated, _) => Self::list(Self::of_field(kind, Count::Plain)),
            (Count::Map(key), _) => Self::map(Self::of_field(key, Count::Plain), Self::of_field(kind, Count::Plain)),
            (_, Bool) => Self::Bool,
            (_, Bytes) => Self::Bytes,
            (_, Double | Float) => Self::Double,
            (_, String) => Self::String,
            (_, Uint32 | Uint64) => Self::Uint,
            (_, Message(name)) => match (name.strip_prefix("google.protobuf."), wrapped_scalar(kind)) {
                (_, Some(scalar)) => Self::of_field(scalar, Count::Plain),
                (Some("Duration"), _) => Self::Duration,
                (Some("Timestamp"), _) => Self::Timestamp,
                (Some("Struct"), _) => Self::map(Self::String, Self::Dyn),
                (Some("ListValue"), _) => Self::list(Self::Dyn),
                (Some("Value"), _) => Self::Dyn,
                _ => Self::Message(name.into()),
            },
            _ => Self::Int,
        }
    }
}

impl Bindings<'_> {
    pub(super) fn variable(&self, name: &str) -> Option<Expr> {
        let (_, ty, value) = self.variables.iter().find(|(known, ..)| *known == name)?;
        Some(Expr {
            kind: value.clone().map_or_else(|| Kind::Variable(name.to_owned()), Kind::Constant),
            ty: ty.clone(),
        })
    }

    /// The number of a value that is written `package.Enum.VALUE`.
    pub(super) fn enum_value(&self, name: &str) -> Option<Expr> {
        let (enumeration, value) = name.rsplit_once('.')?;
        let number = self.pool.get_enum_by_name(enumeration)?.get_value_by_name(value)?.number();
        Some(Expr { kind: Kind::Constant(Value::Int(number.into())), ty: Type::Int })
    }
}

impl Checker<'_> {
    pub(super) fn message_field(&self, syntax: &Syntax, message: &str, name: &str) -> Checked<(Field, Type)> {
        let fields = self.protobuf.and_then(|it| fields_of(it.tables, message)).unwrap_or_default();
        let Some((field, bindings)) = fields.iter().find(|field| field.name == name).zip(self.protobuf) else {
            let hint = did_you_mean(name, fields.iter().map(|field| field.name));
            return Err(self.error(syntax, format!("`{message}` has no field `{name}`{hint}")));
        };
        let unset = unset_value(bindings.pool, bindings.tables, message, field);
        // A wrapper that is unset is null, so its type is known only at run time.
        let ty = if matches!(unset, Value::Null) { Type::Dyn } else { Type::of_field(field.kind, field.count) };
        Ok((Field { written: name.to_owned(), wire: name.to_owned(), unset: Some(unset) }, ty))
    }
}

/// Evaluates what depends only on constants, so that a rule's parameters cost nothing at run time.
pub(super) fn folded(kind: Kind) -> Kind {
    let truth = |expr: &Expr| expr.constant().and_then(|value| value.to_bool().ok());
    let value = match &kind {
        Kind::Select(operand, Field { wire, unset: Some(unset), .. }) => {
            operand.constant().and_then(|message| protovalidate::field(message, wire, unset).ok())
        }
        Kind::Has(operand, field) => {
            operand.constant().and_then(|it| access::has(it, &field.wire).ok()).map(Value::Bool)
        }
        Kind::And(left, _) if truth(left) == Some(false) => Some(Value::Bool(false)),
        Kind::Or(left, _) if truth(left) == Some(true) => Some(Value::Bool(true)),
        Kind::And(left, right) | Kind::Or(left, right) if truth(left).is_some() && right.ty == Type::Bool => {
            return right.kind.clone();
        }
        Kind::Conditional(condition, then, otherwise) => match truth(condition) {
            Some(holds) => return if holds { then } else { otherwise }.kind.clone(),
            None => None,
        },
        Kind::Call(function, arguments) => {
            let constants = arguments.iter().map(|it| Some(Argument::Value(Cow::Borrowed(it.constant()?))));
            constants.collect::<Option<Vec<_>>>().and_then(|all| (function.call)(&Budget::new(), &all).ok())
        }
        _ => None,
    };
    // Generated code has no literal for an optional.
    value.filter(|value| !matches!(value, Value::Optional(_))).map_or(kind, Kind::Constant)
}
