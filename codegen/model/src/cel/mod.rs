//! Parses CEL rules, and checks them against a schema as kube-apiserver does when a CRD is installed.
//!
//! The result is one typed tree, which the run-time validator walks and the emitter turns into Rust.

mod calls;
mod check;
mod cost;
mod fields;
mod functions;
mod literals;
mod macros;
mod parse;
mod protobuf;
mod signature;
mod tree;
mod types;

use std::collections::{HashMap, hash_map};
use std::sync::Arc;

use keelgen_support::cel::{Value, time};

pub use fields::declares_its_identity;
pub use functions::{Argument, Function, Returns};
pub(crate) use protobuf::Bindings;
pub use tree::{Element, Entry, Expr, Field, Kind, Loop, Macro};
pub use types::Type;

use crate::NodeRef;

/// A name that a rule may use, such as `self`.
#[derive(Clone, Copy)]
pub struct Variable<'a> {
    /// The name.
    pub name: &'a str,
    /// The schema of its value. All of a rule's variables belong to one [`Schema`](crate::Schema).
    pub node: NodeRef<'a>,
    /// Whether the value comes wrapped in an optional, as `oldSelf` does under `optionalOldSelf`.
    pub optional: bool,
}

/// The type that an expression must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    /// A rule.
    Bool,
    /// A message.
    String,
    /// A protovalidate rule, which gives a `bool` or a message.
    Outcome,
    /// A default.
    Any,
}

/// The reason that an expression failed to compile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError {
    /// The byte offset in the expression.
    pub offset: usize,
    /// What is wrong.
    pub message: String,
}

impl CompileError {
    fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }
}

/// An expression that has passed the type check.
#[derive(Clone, Debug)]
pub struct Expression {
    text: Arc<str>,
    root: Arc<Expr>,
    used: Vec<String>,
}

impl Expression {
    /// The expression as it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The typed tree.
    pub fn root(&self) -> &Expr {
        &self.root
    }

    /// Whether the expression reads this variable.
    pub fn uses(&self, variable: &str) -> bool {
        self.used.iter().any(|used| used == variable)
    }

    /// Whether the expression may use a named time zone, and so needs the `time-zones` feature of `keelgen-support`.
    pub fn needs_time_zones(&self) -> bool {
        needs_time_zones(&self.root)
    }
}

fn needs_time_zones(expr: &Expr) -> bool {
    let may_be_named = |zone: &Expr| zone.constant().and_then(Value::as_str).is_none_or(time::is_named_zone);
    matches!(&expr.kind, Kind::Call(function, all) if function.takes_time_zone() && all.last().is_none_or(may_be_named))
        || expr.children().into_iter().any(needs_time_zones)
}

/// Parses and checks an expression.
///
/// # Errors
/// Returns the first syntax or type error, or an error for a constant that the API server would reject, such as a
/// malformed pattern.
pub fn compile(text: &str, variables: &[Variable<'_>], expect: Expect) -> Result<Expression, CompileError> {
    Compiler::run(|compiler| compiler.compile(text, variables, expect))?
}

/// Compiles many expressions on one thread, and parses each text once.
pub(crate) struct Compiler {
    parsed: HashMap<Arc<str>, parse::Parsed>,
}

impl Compiler {
    pub fn run<T: Send>(work: impl FnOnce(&mut Self) -> T + Send) -> Result<T, CompileError> {
        parse::with_deep_stack(|| work(&mut Self { parsed: HashMap::new() }))
    }

    pub fn compile(
        &mut self,
        text: &str,
        variables: &[Variable<'_>],
        expect: Expect,
    ) -> Result<Expression, CompileError> {
        self.compile_in(text, variables, None, expect)
    }

    pub fn compile_protovalidate(&mut self, text: &str, bindings: &Bindings<'_>) -> Result<Expression, CompileError> {
        self.compile_in(text, &[], Some(bindings), Expect::Outcome)
    }

    fn compile_in(
        &mut self,
        text: &str,
        variables: &[Variable<'_>],
        protobuf: Option<&Bindings<'_>>,
        expect: Expect,
    ) -> Result<Expression, CompileError> {
        let text = Arc::<str>::from(text);
        let (syntax, positions) = &*match self.parsed.entry(text.clone()) {
            hash_map::Entry::Occupied(known) => known.into_mut(),
            hash_map::Entry::Vacant(slot) => slot.insert(parse::parse(&text)?),
        };
        let (root, used) = check::check(syntax, positions, variables, protobuf, expect)?;
        Ok(Expression { text, root: Arc::new(root), used })
    }
}
