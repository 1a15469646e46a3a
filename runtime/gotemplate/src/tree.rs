//! Parses a template, and makes the checks that Go's parser makes and `gotmpl`'s does not.

use std::collections::{BTreeMap, BTreeSet};

use gotmpl::TemplateError;
use gotmpl::parse::{BranchNode, DefineNode, Expr, ListNode, Node, Parser, PipeNode, SmolStr};

use crate::error::{Error, Result, fail};
use crate::{Dialect, functions, limits};

pub(crate) struct Tree {
    pub(crate) dialect: Dialect,
    pub(crate) main: ListNode,
    pub(crate) defined: BTreeMap<SmolStr, ListNode>,
    pub(crate) keys: BTreeSet<String>,
}

impl Tree {
    pub(crate) fn parse(source: &str, dialect: Dialect) -> Result<Self> {
        let (main, definitions) = syntax(source)?;
        let mut check = Check { source, dialect, keys: BTreeSet::new(), variables: Vec::new(), passes_root: false };
        check.template(&main, true)?;
        let mut defined = BTreeMap::<_, ListNode>::new();
        for DefineNode { pos, name, body } in definitions {
            check.template(&body, check.passes_root)?;
            if defined.get(&name).is_none_or(ListNode::is_empty_tree) {
                defined.insert(name, body);
            } else if !body.is_empty_tree() {
                return Err(Error::new("a template is defined twice").at(pos.line));
            }
        }
        Ok(Self { dialect, main, defined, keys: check.keys })
    }
}

fn syntax(source: &str) -> Result<(ListNode, Vec<DefineNode>)> {
    limits::check_bytes(source.len())?;
    // The parser limits its depth everywhere but along a chain of these.
    let chained = |rest: &&str| ["if", "with"].iter().any(|word| rest.trim_start().starts_with(word));
    if source.split("else").skip(1).filter(chained).count() > 200 {
        return fail("the template exceeds keelgen's limit of 200 `else if`");
    }
    // The parser accepts a missing `end` and stops at a stray one. Either keeps this mark from ending the top level.
    let marked = format!("{source}.{{{{.}}}}");
    let (mut main, definitions) = Parser::new(&marked, "{{", "}}").and_then(Parser::parse).map_err(invalid)?;
    match (main.nodes.pop(), main.nodes.last_mut()) {
        (Some(Node::Action(mark)), Some(Node::Text(last))) if mark.pos.offset > source.len() => {
            last.text = last.text.strip_suffix('.').unwrap_or_default().into();
            Ok((main, definitions))
        }
        _ => fail("an `end` is missing, or an `end` or `else` belongs to nothing"),
    }
}

/// The parser's messages may quote the template, so only those known not to are kept.
fn invalid(error: TemplateError) -> Error {
    let (TemplateError::Parse { line, message, .. } | TemplateError::Lex { line, message, .. }) = error else {
        return Error::new("invalid syntax");
    };
    let harmless = ["unclosed ", "unterminated ", "empty command", "template nesting depth"];
    let keep = harmless.iter().any(|start| message.starts_with(start));
    Error::new(if keep { format!("invalid syntax: {message}") } else { "invalid syntax".into() }).at(line)
}

struct Check<'s> {
    source: &'s str,
    dialect: Dialect,
    keys: BTreeSet<String>,
    /// The variables in scope, and whether each is the whole of the data.
    variables: Vec<(SmolStr, bool)>,
    passes_root: bool,
}

#[derive(Clone, Copy)]
struct Place {
    dot_is_root: bool,
    in_range: bool,
}

impl Check<'_> {
    fn template(&mut self, body: &ListNode, dot_is_root: bool) -> Result<()> {
        self.variables = vec![("$".into(), dot_is_root)];
        self.list(body, Place { dot_is_root, in_range: false })
    }

    fn list(&mut self, list: &ListNode, place: Place) -> Result<()> {
        for node in &list.nodes {
            match node {
                Node::Action(action) => _ = self.pipe(&action.pipe, place)?,
                Node::If(branch) => self.branch(branch, place, |_| place)?,
                Node::With(branch) => self.branch(branch, place, |dot_is_root| Place { dot_is_root, ..place })?,
                Node::Range(branch) => self.branch(branch, place, |_| Place { dot_is_root: false, in_range: true })?,
                Node::Template(call) => {
                    self.passes_root |= call.pipe.as_ref().map_or(Ok(false), |pipe| self.pipe(pipe, place))?;
                }
                Node::Break(pos) | Node::Continue(pos) if !place.in_range => {
                    return Err(Error::new("`break` or `continue` is outside `range`").at(pos.line));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn branch(&mut self, branch: &BranchNode, place: Place, inside: impl Fn(bool) -> Place) -> Result<()> {
        let outer = self.variables.len();
        let inside = inside(self.pipe(&branch.pipe, place)?);
        if inside.in_range && !inside.dot_is_root {
            self.variables.iter_mut().skip(outer).for_each(|(_, is_root)| *is_root = false);
        }
        self.list(&branch.body, inside)?;
        branch.else_body.iter().try_for_each(|body| self.list(body, place))?;
        self.variables.truncate(outer);
        Ok(())
    }

    /// Returns whether the pipeline gives the whole of the data.
    fn pipe(&mut self, pipe: &PipeNode, place: Place) -> Result<bool> {
        let mut is_root = false;
        for (stage, command) in pipe.commands.iter().enumerate() {
            let is_constant = |it: &Expr| {
                matches!(it, Expr::Bool(..) | Expr::Dot(_) | Expr::Nil(_) | Expr::Number(..) | Expr::String(..))
            };
            if stage > 0 && command.args.first().is_some_and(is_constant) {
                return Err(Error::new("only a function can follow `|`").at(command.pos.line));
            }
            let is_spaced =
                |it: &Expr| self.source.get(..it.pos().offset).is_some_and(|it| it.ends_with(char::is_whitespace));
            if !command.args.iter().skip(1).all(is_spaced) {
                return Err(Error::new("invalid syntax: an argument must follow a space").at(command.pos.line));
            }
            let roots = command.args.iter().map(|it| self.operand(it, place).map_err(|error| error.at(it.pos().line)));
            let roots = roots.collect::<Result<Vec<_>>>()?;
            if let ([Expr::Identifier(_, name), _, Expr::String(_, key), ..], [_, true, ..]) = (&*command.args, &*roots)
                && matches!(name.as_str(), "index" | "get" | "hasKey")
            {
                self.keys.insert(key.to_string());
            }
            is_root = roots == [true];
        }
        self.variables.extend(pipe.decl.iter().map(|name| (name.clone(), is_root)));
        // Variables are found by searching.
        if self.variables.len() > 1_000 {
            return Err(Error::new("the template exceeds keelgen's limit of 1,000 variables").at(pipe.pos.line));
        }
        Ok(is_root)
    }

    fn operand(&mut self, operand: &Expr, place: Place) -> Result<bool> {
        let (is_root, fields) = match operand {
            Expr::Dot(_) => return Ok(place.dot_is_root),
            Expr::Pipe(_, pipe) => return self.pipe(pipe, place),
            Expr::Identifier(_, name) => return functions::find(name, self.dialect).map(|_| false),
            Expr::Field(pos, _) if self.source.get(pos.offset..).is_some_and(|it| it.starts_with("..")) => {
                return fail("invalid syntax: a field starts with two dots");
            }
            Expr::Field(_, fields) => (place.dot_is_root, fields),
            Expr::Chain(_, inner, fields) => (self.operand(inner, place)?, fields),
            Expr::Variable(_, name, fields) => match self.variables.iter().rfind(|(known, _)| known == name) {
                Some((_, is_root)) => (*is_root, fields),
                None => return fail("a variable is not declared"),
            },
            _ => return Ok(false),
        };
        self.keys.extend(fields.first().filter(|_| is_root).map(SmolStr::to_string));
        Ok(is_root && fields.is_empty())
    }
}
