//! CEL's types, and type inference.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::NodeId;

/// The type of an expression.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
#[allow(missing_docs, reason = "most variants are the CEL type of that name")]
pub enum Type {
    /// Known only at run time.
    Dyn,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    /// The type of the values that name this type.
    #[display("type<{_0}>")]
    Type(Box<Type>),
    #[display("list<{_0}>")]
    List(Box<Type>),
    #[display("map<{_0}, {_1}>")]
    Map(Box<Type>, Box<Type>),
    #[display("optional<{_0}>")]
    Optional(Box<Type>),
    /// An object with this node's properties. Different nodes are different types, even if their properties match.
    #[display("object")]
    Object(NodeId),
    /// The `metadata` of the resource at this node, of which rules see `name` and `generateName`.
    #[display("object")]
    Metadata(NodeId),
    /// The protobuf message with this full name, in a protovalidate rule.
    #[display("{_0}")]
    Message(Arc<str>),
    /// A library's type, such as `Quantity`.
    Library(&'static str),
    /// A type that has not been inferred yet. A checked expression contains none.
    #[display("dyn")]
    Parameter(usize),
}

impl Type {
    pub(super) fn list(item: Self) -> Self {
        Self::List(Box::new(item))
    }

    pub(super) fn map(key: Self, value: Self) -> Self {
        Self::Map(Box::new(key), Box::new(value))
    }

    pub(super) fn optional(inner: Self) -> Self {
        Self::Optional(Box::new(inner))
    }

    fn arguments(&self) -> Vec<&Self> {
        match self {
            Self::List(inner) | Self::Optional(inner) | Self::Type(inner) => vec![inner],
            Self::Map(key, value) => vec![key, value],
            _ => Vec::new(),
        }
    }

    /// Pairs up the type arguments of two lists, two maps or two optionals.
    fn paired<'a>(&'a self, other: &'a Self) -> Option<impl Iterator<Item = (&'a Self, &'a Self)>> {
        let alike = std::mem::discriminant(self) == std::mem::discriminant(other) && !self.arguments().is_empty();
        alike.then(|| self.arguments().into_iter().zip(other.arguments()))
    }

    /// The number of types in this type, counting itself and all nested arguments.
    pub(super) fn size(&self) -> usize {
        1 + self.arguments().into_iter().map(Self::size).sum::<usize>()
    }

    /// The type with each parameter replaced.
    pub(super) fn replacing(&self, replacement: &impl Fn(usize) -> Self) -> Self {
        match self {
            Self::Parameter(parameter) => replacement(*parameter),
            Self::List(item) => Self::list(item.replacing(replacement)),
            Self::Optional(inner) => Self::optional(inner.replacing(replacement)),
            Self::Map(key, value) => Self::map(key.replacing(replacement), value.replacing(replacement)),
            Self::Type(named) => Self::Type(named.replacing(replacement).into()),
            plain => plain.clone(),
        }
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self, Self::Dyn | Self::Parameter(_))
    }

    fn admits_null(&self) -> bool {
        use Type::{Duration, Library, Message, Metadata, Null, Object, Optional, Timestamp};
        matches!(self, Null | Object(_) | Metadata(_) | Message(_) | Library(_) | Optional(_) | Duration | Timestamp)
    }

    /// Returns the less specific of two compatible types.
    pub(super) fn most_general<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.is_at_least_as_general_as(other) { self } else { other }
    }

    fn is_at_least_as_general_as(&self, other: &Self) -> bool {
        self.is_open()
            || self == other
            || self.paired(other).is_some_and(|mut pairs| pairs.all(|(a, b)| a.is_at_least_as_general_as(b)))
    }
}

/// What is known so far about the type parameters of one expression.
#[derive(Default)]
pub(super) struct Inference {
    bound: BTreeMap<usize, Type>,
    /// What each binding replaced, so that an attempt that fails can be undone.
    trail: Vec<(usize, Option<Type>)>,
    parameters: usize,
}

impl Inference {
    /// Allocates `count` new parameters, and returns the number of the first.
    pub(super) fn reserve(&mut self, count: usize) -> usize {
        self.parameters += count;
        self.parameters - count
    }

    pub(super) fn fresh(&mut self) -> Type {
        Type::Parameter(self.reserve(1))
    }

    pub(super) fn resolve(&self, ty: &Type) -> Type {
        ty.replacing(&|parameter| self.bound.get(&parameter).map_or(Type::Parameter(parameter), |ty| self.resolve(ty)))
    }

    /// The final type, with `dyn` for every parameter that is still unknown.
    pub(super) fn settle(&self, ty: &Type) -> Type {
        self.resolve(ty).replacing(&|_| Type::Dyn)
    }

    /// Unifies each given type with the expected one. If any pair fails, undoes all new bindings and returns false.
    pub(super) fn fit<'a>(&mut self, pairs: impl IntoIterator<Item = (&'a Type, &'a Type)>) -> bool {
        self.trail.clear();
        let fits = pairs.into_iter().all(|(given, expected)| self.unify(given, expected));
        while !fits && let Some((parameter, before)) = self.trail.pop() {
            match before {
                Some(ty) => self.bound.insert(parameter, ty),
                None => self.bound.remove(&parameter),
            };
        }
        fits
    }

    fn unify(&mut self, given: &Type, expected: &Type) -> bool {
        match (given, expected) {
            _ if given == expected => true,
            (other, Type::Parameter(parameter)) | (Type::Parameter(parameter), other) => self.bind(*parameter, other),
            (Type::Dyn, _) | (_, Type::Dyn) | (Type::Type(_), Type::Type(_)) => true,
            (Type::Null, other) | (other, Type::Null) => other.admits_null(),
            _ => given.paired(expected).is_some_and(|mut pairs| pairs.all(|(a, b)| self.unify(a, b))),
        }
    }

    fn bind(&mut self, parameter: usize, ty: &Type) -> bool {
        let known = self.bound.get(&parameter).cloned();
        if known.as_ref().is_some_and(|known| !self.unify(ty, known)) {
            return false;
        }
        let general = known.as_ref().map_or(ty, |known| ty.most_general(known));
        if self.mentions(general, parameter) {
            return known.is_some() || self.resolve(ty) == Type::Parameter(parameter);
        }
        let before = self.bound.insert(parameter, general.clone());
        self.trail.push((parameter, before));
        true
    }

    fn mentions(&self, ty: &Type, parameter: usize) -> bool {
        match ty {
            Type::Parameter(other) => {
                *other == parameter || self.bound.get(other).is_some_and(|ty| self.mentions(ty, parameter))
            }
            _ => ty.arguments().into_iter().any(|argument| self.mentions(argument, parameter)),
        }
    }
}
