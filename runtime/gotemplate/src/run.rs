//! Evaluates a parsed template.

use std::mem;

use gotmpl::parse::{BranchNode, Expr, ListNode, Node, Number, PipeNode, SmolStr, TemplateNode};

use crate::error::{Error, Result, fail};
use crate::limits::{self, Budget};
use crate::tree::Tree;
use crate::value::Value;
use crate::{Dialect, functions};

/// The work charged for a node or an operand.
const STEP: usize = 10;

pub(crate) fn render(tree: &Tree, data: &Value) -> Result<String> {
    let variables = vec![("$".into(), data.clone())];
    let mut run = Run { tree, variables, output: String::new(), budget: Budget::default(), depth: 0 };
    run.list(&tree.main, data)?;
    Ok(run.output)
}

struct Run<'t> {
    tree: &'t Tree,
    variables: Vec<(SmolStr, Value)>,
    output: String,
    budget: Budget,
    depth: usize,
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
}

impl Run<'_> {
    fn list(&mut self, list: &ListNode, dot: &Value) -> Result<Flow> {
        self.budget.charge(STEP)?;
        self.depth += 1;
        if self.depth > limits::MAX_DEPTH {
            return fail("the template exceeds keelgen's limit of 250 levels");
        }
        let outer = self.variables.len();
        let mut flows = list.nodes.iter().map(|node| self.node(node, dot));
        let flow = flows.find(|flow| *flow != Ok(Flow::Next)).unwrap_or(Ok(Flow::Next));
        self.variables.truncate(outer);
        self.depth -= 1;
        flow
    }

    fn node(&mut self, node: &Node, dot: &Value) -> Result<Flow> {
        let (flow, pos) = match node {
            Node::Text(text) => (self.write(&text.text), text.pos),
            Node::Action(action) => (self.action(&action.pipe, dot), action.pos),
            Node::If(branch) => (self.branch(branch, dot, false), branch.pos),
            Node::With(branch) => (self.branch(branch, dot, true), branch.pos),
            Node::Range(branch) => (self.range(branch, dot), branch.pos),
            Node::Template(call) => (self.template(call, dot), call.pos),
            Node::List(list) => return self.list(list, dot),
            Node::Define(_) => return Ok(Flow::Next),
            Node::Break(_) => return Ok(Flow::Break),
            Node::Continue(_) => return Ok(Flow::Continue),
        };
        flow.map_err(|error| error.at(pos.line))
    }

    fn write(&mut self, text: &str) -> Result<Flow> {
        self.budget.charge(STEP)?;
        limits::check_bytes(self.output.len() + text.len())?;
        self.output.push_str(text);
        Ok(Flow::Next)
    }

    fn action(&mut self, pipe: &PipeNode, dot: &Value) -> Result<Flow> {
        let value = self.pipe(pipe, dot)?;
        if pipe.decl.is_empty() { self.write(&value.printed()) } else { Ok(Flow::Next) }
    }

    fn branch(&mut self, branch: &BranchNode, dot: &Value, sets_dot: bool) -> Result<Flow> {
        let outer = self.variables.len();
        let value = self.pipe(&branch.pipe, dot)?;
        let flow = match &branch.else_body {
            _ if value.is_true() => self.list(&branch.body, if sets_dot { &value } else { dot }),
            Some(otherwise) => self.list(otherwise, dot),
            None => Ok(Flow::Next),
        };
        self.variables.truncate(outer);
        flow
    }

    fn range(&mut self, branch: &BranchNode, dot: &Value) -> Result<Flow> {
        let outer = self.variables.len();
        let value = self.pipe(&branch.pipe, dot)?;
        let counts = branch.pipe.decl.len() < 2;
        let entries: Box<dyn Iterator<Item = (Value, Value)>> = match &value {
            Value::List(items) => Box::new((0..).map(Value::Int).zip(items.iter().cloned())),
            Value::Map(map) => Box::new(map.iter().map(|(key, item)| (Value::String(key.clone()), item.clone()))),
            Value::Int(end) if counts => Box::new((0..*end).map(|it| (Value::Missing, Value::Int(it)))),
            Value::Int64(end) if counts => Box::new((0..*end).map(|it| (Value::Missing, Value::Int64(it)))),
            Value::Missing => Box::new(std::iter::empty()),
            _ => return fail(format!("cannot range over {}", value.describe())),
        };
        let mut otherwise = branch.else_body.as_ref();
        for (key, item) in entries {
            otherwise = None;
            for (name, value) in branch.pipe.decl.iter().rev().zip([item.clone(), key]) {
                *self.variable(name)? = value;
            }
            if self.list(&branch.body, &item)? == Flow::Break {
                break;
            }
        }
        let flow = otherwise.map_or(Ok(Flow::Next), |otherwise| self.list(otherwise, dot))?;
        self.variables.truncate(outer);
        // In Go, `break` in the `else` part ends this loop, but `continue` there reaches the enclosing one.
        Ok(if flow == Flow::Break { Flow::Next } else { flow })
    }

    fn template(&mut self, call: &TemplateNode, dot: &Value) -> Result<Flow> {
        let Some(body) = self.tree.defined.get(&call.name) else { return fail("the template called is not defined") };
        let dot = call.pipe.as_ref().map_or(Ok(Value::Missing), |pipe| self.pipe(pipe, dot))?;
        let outer = mem::replace(&mut self.variables, vec![("$".into(), dot.clone())]);
        let flow = self.list(body, &dot);
        self.variables = outer;
        flow
    }

    fn variable(&mut self, name: &str) -> Result<&mut Value> {
        self.budget.charge(self.variables.len() / 4)?;
        let found = self.variables.iter_mut().rfind(|(known, _)| known == name);
        found.map(|(_, value)| value).ok_or_else(|| Error::new("a variable is not declared"))
    }

    fn pipe(&mut self, pipe: &PipeNode, dot: &Value) -> Result<Value> {
        let mut piped = None;
        for command in &pipe.commands {
            let value = self.command(&command.args, piped, dot).map_err(|error| error.at(command.pos.line))?;
            // Go forgets the difference at the end of each command.
            piped = Some(if value.is_nil() { Value::Missing } else { value });
        }
        let value = piped.unwrap_or_default();
        for name in &pipe.decl {
            match pipe.is_assign {
                true => *self.variable(name)? = value.clone(),
                false => self.variables.push((name.clone(), value.clone())),
            }
        }
        Ok(value)
    }

    fn command(&mut self, words: &[Expr], piped: Option<Value>, dot: &Value) -> Result<Value> {
        match words {
            [Expr::Identifier(_, name), operands @ ..] => self.call(name, operands, piped, dot),
            [] | [Expr::Nil(_), ..] => fail("`nil` is not a command"),
            [only] if piped.is_none() => self.operand(only, dot),
            [first, ..] => self.operand(first, dot).and(fail("only a function takes arguments")),
        }
    }

    fn call(&mut self, name: &str, operands: &[Expr], piped: Option<Value>, dot: &Value) -> Result<Value> {
        self.budget.charge(4 * STEP)?;
        let mut values = Vec::new();
        for operand in operands {
            let value = self.operand(operand, dot)?;
            if matches!((name, value.is_true()), ("and", false) | ("or", true)) {
                return Ok(value);
            }
            values.push(value);
        }
        values.extend(piped);
        functions::call(name, self.tree.dialect, &values, &self.budget)
    }

    fn operand(&mut self, operand: &Expr, dot: &Value) -> Result<Value> {
        self.budget.charge(STEP)?;
        let (start, fields) = match operand {
            Expr::Field(_, fields) => (dot.clone(), fields),
            Expr::Variable(_, name, fields) => (self.variable(name)?.clone(), fields),
            Expr::Chain(_, inner, fields) => (self.operand(inner, dot)?, fields),
            Expr::Dot(_) => return Ok(dot.clone()),
            Expr::Pipe(_, pipe) => return self.pipe(pipe, dot),
            Expr::Identifier(_, name) => return self.call(name, &[], None, dot),
            Expr::String(_, text) => return Ok(Value::String(text.clone())),
            Expr::Number(_, Number::Int(number)) => return Ok(Value::Int(*number)),
            Expr::Number(_, Number::Float(number)) => return Ok(Value::Float(*number)),
            Expr::Number(_, Number::Uint(_)) => return fail("a number is too large for an int"),
            Expr::Bool(_, value) => return Ok(Value::Bool(*value)),
            Expr::Nil(_) => return Ok(Value::Missing),
        };
        self.budget.charge(fields.len())?;
        fields.iter().try_fold(start, |value, name| self.field(&value, name))
    }

    fn field(&self, value: &Value, name: &str) -> Result<Value> {
        let found = match value {
            Value::Map(map) => map.get(name).cloned(),
            Value::Missing => None,
            Value::Version(version) => return version.field(name),
            _ => return fail(format!("cannot read a field of {}", value.describe())),
        };
        match (found, self.tree.dialect) {
            (None, Dialect::Plain) => fail("a key is missing from the data"),
            (found, _) => Ok(found.unwrap_or_default()),
        }
    }
}
