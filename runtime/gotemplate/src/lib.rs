//! Evaluates Go templates as Cluster API does.
//!
//! `gotmpl` parses a template. The tree is run here, because that crate's executor does not tell null from a missing
//! key, gives its errors no line and quotes data in them.
//!
//! ```
//! use keelgen_gotemplate::{Data, Dialect, Template};
//!
//! let template = Template::parse("{{ .name | upper }}: {{ .size }}", Dialect::Patch)?;
//! let data = Data::new(&serde_json::json!({"name": "disk", "size": 1000000}));
//! assert_eq!(template.render(&data)?, "DISK: 1e+06");
//! # Ok::<(), keelgen_gotemplate::Error>(())
//! ```

mod error;
mod functions;
mod limits;
mod printf;
mod run;
mod tree;
mod value;

use std::collections::BTreeSet;

pub use error::Error;

/// Which functions a template has, and what a missing key means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Sprig's functions and Go's. A missing key prints `<no value>`.
    Patch,
    /// Go's functions only. A missing key is an error.
    Plain,
}

/// A parsed template, all of whose functions exist.
pub struct Template(tree::Tree);

impl Template {
    /// Parses a template.
    ///
    /// # Errors
    /// Fails on invalid syntax, and on an unknown function or variable, even where it would never be evaluated.
    pub fn parse(source: &str, dialect: Dialect) -> Result<Self, Error> {
        tree::Tree::parse(source, dialect).map(Self)
    }

    /// Evaluates the template.
    ///
    /// # Errors
    /// Fails where Go would, and at the limits: 1 MiB of text or 100,000 items in the output or a function's result,
    /// 250 levels of nesting, and about a million steps.
    pub fn render(&self, data: &Data) -> Result<String, Error> {
        run::render(&self.0, &data.0)
    }

    /// The top-level keys of the data that it may read (`.a.b`, `$.a`, `index . "a"`), for error messages.
    pub fn keys(&self) -> &BTreeSet<String> {
        &self.0.keys
    }
}

/// What a template reads.
pub struct Data(value::Value);

impl Data {
    /// Converts JSON as Go decodes it, so that every number is a `float64`.
    pub fn new(value: &serde_json::Value) -> Self {
        Self(value.into())
    }
}
