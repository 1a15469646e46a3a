//! A common view of typed values and JSON values, for keyword checks.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::IntOrString;
use crate::json::Object;

/// The top level of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View<'a> {
    /// Null.
    Null,
    /// A boolean.
    Bool(bool),
    /// A number that Go represents as an int64.
    Int(i64),
    /// A number that Go represents as a float64.
    Float(f64),
    /// A string.
    Text(&'a str),
    /// A list of this length.
    List(usize),
    /// An object with this many keys.
    Object(usize),
}

/// A value that schema keywords can be checked on.
pub trait Subject: Serialize {
    /// The value's top level.
    fn view(&self) -> View<'_>;
}

macro_rules! subjects {
    ($($type:ty: |$this:ident| $view:expr;)*) => {
        $(impl Subject for $type {
            #[inline]
            fn view(&self) -> View<'_> {
                let $this = self;
                $view
            }
        })*
    };
}

subjects! {
    bool: |this| View::Bool(*this);
    i32: |this| View::Int((*this).into());
    u32: |this| View::Int((*this).into());
    i64: |this| View::Int(*this);
    f64: |this| View::Float(*this);
    &str: |this| View::Text(this);
    String: |this| View::Text(this);
    Object: |this| View::Object(this.len());
    IntOrString: |this| match this {
        IntOrString::Int(int) => View::Int(*int),
        IntOrString::String(text) => View::Text(text),
    };
    Value: |this| match this {
        Value::Null => View::Null,
        Value::Bool(flag) => View::Bool(*flag),
        Value::Number(number) => number.as_i64().map_or_else(|| View::Float(number.as_f64().unwrap_or_default()), View::Int),
        Value::String(text) => View::Text(text),
        Value::Array(items) => View::List(items.len()),
        Value::Object(members) => View::Object(members.len()),
    };
}

impl<T: Serialize> Subject for Vec<T> {
    fn view(&self) -> View<'_> {
        View::List(self.len())
    }
}

impl<T: Serialize> Subject for BTreeMap<String, T> {
    fn view(&self) -> View<'_> {
        View::Object(self.len())
    }
}

impl<T: Subject> Subject for Box<T> {
    fn view(&self) -> View<'_> {
        T::view(self)
    }
}
