//! Describes the values that pruning and metadata decoding would leave unchanged. The fast path accepts only those.

use serde_json::Value;

use crate::admission::metadata::{Go, OBJECT_META};
use crate::admission::scale::is_count;
use crate::cel::Timestamp;
use crate::check::{View, has_type};
use crate::kind::KindInfo;
use crate::shape::Shape;
use crate::structure::{Additional, JsonType, Structure};

/// The settings that apply to a whole document.
pub(super) struct Settings {
    kind: Option<KindInfo<'static>>,
    drops_nulls: bool,
}

impl Settings {
    /// Returns `None` if a subresource has requirements that [`Expected`] can't check.
    pub fn new(root: &Shape, kind: Option<KindInfo<'static>>) -> Option<Self> {
        if let Some(kind) = kind {
            let counts_replicas = |path: &str| {
                let field = path.split('.').skip(1).try_fold(root, Structure::property);
                let is_count = |default: Value| default.as_i64().is_some_and(is_count);
                field.is_some_and(|it| it.json_type() == JsonType::Integer && it.default_value().is_none_or(is_count))
            };
            let requires_status = kind.has_status && root.required().any(|(name, _)| name == "status");
            if requires_status || kind.scale.is_some_and(|it| !kind.has_status || !counts_replicas(it.spec_replicas)) {
                return None;
            }
        }
        Some(Self { kind, drops_nulls: crate::admission::defaults::drops_nulls(root) })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Expected {
    /// A whole Kubernetes object.
    Object(&'static Shape),
    Shape(&'static Shape),
    /// Any value. Nothing in it is pruned.
    Free,
    Text(&'static str),
    /// The object's `metadata`.
    Metadata,
    /// A value inside `metadata`, which has this Go type.
    Go(Go),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    Required,
    Optional,
    /// The key is not a struct field, so serde would not detect a duplicate of it.
    Undeclared,
}

impl Expected {
    pub fn root(shape: &'static Shape, settings: &Settings) -> Self {
        if settings.kind.is_some() { Self::Object(shape) } else { Self::Shape(shape) }
    }

    /// The number of required keys, or `None` if an object is not allowed here.
    #[inline]
    pub fn required_keys(self) -> Option<usize> {
        match self {
            Self::Object(shape) => Some(shape.required_count() + ["apiVersion", "kind", "metadata"].len()),
            Self::Shape(shape) => {
                (self.accepts_type(JsonType::Object) && !shape.is_resource()).then(|| shape.required_count())
            }
            // Without `name`, the server generates one from `generateName`, which the fast path does not do.
            Self::Metadata => Some(["name"].len()),
            Self::Free | Self::Go(Go::StringMap | Go::Struct(_) | Go::Raw) => Some(0),
            Self::Text(_) | Self::Go(_) => None,
        }
    }

    /// What is expected of one field of an object, or `None` if the key is not allowed here.
    pub fn member(self, key: &str, settings: &Settings) -> Option<(Self, Presence)> {
        let field = |fields: &[(&str, Go)]| fields.iter().find(|(name, _)| *name == key).map(|&(_, go)| Self::Go(go));
        let property = |shape: &'static Shape| {
            let (shape, is_required) = shape.field(key)?;
            Some((Self::Shape(shape), if is_required { Presence::Required } else { Presence::Optional }))
        };
        Some(match (self, key) {
            (Self::Shape(shape), _) => match (property(shape), shape.additional()) {
                (Some(found), _) => found,
                (None, Additional::Values(values)) => (Self::Shape(values), Presence::Undeclared),
                (None, Additional::Unspecified) if shape.preserves_unknown() => (Self::Free, Presence::Undeclared),
                (None, _) => return None,
            },
            (Self::Object(_), "apiVersion") => (Self::Text(settings.kind?.api_version), Presence::Required),
            (Self::Object(_), "kind") => (Self::Text(settings.kind?.kind), Presence::Required),
            (Self::Object(_), "metadata") => (Self::Metadata, Presence::Required),
            (Self::Object(shape), _) => property(shape)?,
            (Self::Metadata, "name") => (Self::Go(Go::String), Presence::Required),
            (Self::Metadata, "namespace") if !settings.kind?.namespaced => return None,
            (Self::Metadata, _) => (field(OBJECT_META)?, Presence::Optional),
            (Self::Go(Go::Struct(fields)), _) => (field(fields)?, Presence::Undeclared),
            (Self::Go(Go::StringMap), _) => (Self::Go(Go::KeptString), Presence::Undeclared),
            (Self::Free | Self::Go(Go::Raw), _) => (Self::Free, Presence::Undeclared),
            (Self::Text(_) | Self::Go(_), _) => return None,
        })
    }

    /// What is expected of the items, or `None` if a list is not allowed here.
    pub fn item(self) -> Option<Self> {
        match self {
            Self::Shape(shape) if shape.json_type() == JsonType::Any => Some(Self::Free),
            Self::Shape(shape) => shape.items().map(Self::Shape),
            Self::Free | Self::Go(Go::Raw) => Some(Self::Free),
            Self::Go(Go::List(item)) => Some(Self::Go(*item)),
            _ => None,
        }
    }

    /// Whether an empty list or map is kept here.
    #[inline]
    pub fn accepts_empty(self) -> bool {
        !matches!(self, Self::Go(Go::StringMap | Go::List(_) | Go::Struct(_)))
    }

    #[inline]
    pub fn accepts_text(self, text: &str) -> bool {
        match self {
            Self::Shape(shape) => matches!(shape.json_type(), JsonType::String | JsonType::IntOrString | JsonType::Any),
            Self::Free | Self::Go(Go::KeptString | Go::Raw) => true,
            Self::Text(expected) => text == expected,
            Self::Go(Go::String) => !text.is_empty(),
            Self::Go(Go::Time) => Timestamp::in_utc_seconds(text).is_some_and(|utc| utc == text),
            _ => false,
        }
    }

    /// With a scale subresource, any integer might be the number of replicas.
    pub fn accepts_integer(self, int: i64, settings: &Settings) -> bool {
        match self {
            Self::Shape(shape) => {
                has_type(View::Int(int), shape.json_type())
                    && (!shape.is_int32() || i32::try_from(int).is_ok())
                    && (settings.kind.is_none_or(|it| it.scale.is_none()) || is_count(int))
            }
            Self::Go(Go::Int) => int != 0,
            _ => matches!(self, Self::Free | Self::Go(Go::IntPointer | Go::Raw)),
        }
    }

    #[inline]
    pub fn accepts_bool(self) -> bool {
        self.accepts_type(JsonType::Boolean) || matches!(self, Self::Go(Go::BoolPointer))
    }

    #[inline]
    pub fn accepts_float(self) -> bool {
        self.accepts_type(JsonType::Number)
    }

    /// Checks the type explicitly, because a user-supplied Rust type may accept more than its schema does.
    #[inline]
    fn accepts_type(self, found: JsonType) -> bool {
        match self {
            Self::Shape(shape) => shape.json_type() == found || shape.json_type() == JsonType::Any,
            _ => matches!(self, Self::Free | Self::Go(Go::Raw)),
        }
    }

    /// Whether a null here is kept.
    pub fn accepts_null(self) -> bool {
        matches!(self, Self::Free) || matches!(self, Self::Shape(shape) if shape.nullable())
    }

    /// Whether a null may be deserialized as `None`, because it is either kept or treated as absent.
    pub fn accepts_none(self, settings: &Settings) -> bool {
        self.accepts_null() || (settings.drops_nulls && matches!(self, Self::Shape(_) | Self::Go(_)))
    }

    /// Whether a parsed value matches at every depth. For JSON text, `Guard` makes the same checks during parsing.
    pub fn accepts(self, value: &Value, settings: &Settings) -> bool {
        match value {
            Value::Null => self.accepts_null(),
            Value::Bool(_) => self.accepts_bool(),
            Value::Number(number) if number.is_f64() => self.accepts_float(),
            Value::Number(number) => number.as_i64().is_some_and(|int| self.accepts_integer(int, settings)),
            Value::String(text) => self.accepts_text(text),
            Value::Array(items) => {
                (self.accepts_empty() || !items.is_empty())
                    && self.item().is_some_and(|item| items.iter().all(|it| item.accepts(it, settings)))
            }
            Value::Object(members) => {
                let required = members.iter().try_fold(0, |required, (key, value)| {
                    let (_, presence) = self.member(key, settings).filter(|(it, _)| it.accepts(value, settings))?;
                    Some(required + usize::from(presence == Presence::Required))
                });
                (self.accepts_empty() || !members.is_empty()) && required.is_some() && required == self.required_keys()
            }
        }
    }
}
