//! Reads `NAME=value` lines as a POSIX shell does. Nothing is executed, and values that need a real shell are rejected.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{MAX_NESTING, split_name, too_deep};
use crate::document::source::{MAX_FILE_BYTES, too_large};
use crate::document::{Diagnostic, Source};

const BLANKS: [char; 2] = [' ', '\t'];
const LINE_BREAKS: [char; 2] = ['\n', '\r'];
const QUOTE_IT: &str = "put the value in single quotes to use it literally";

/// Whether the file is a shell script instead of YAML, judging by its first line that is not blank or a comment.
pub(super) fn is_script(text: &str) -> bool {
    let mut lines = text.split(LINE_BREAKS).map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    let (name, rest) = split_name(first);
    (name == "export" && rest.starts_with(BLANKS)) || (!name.is_empty() && rest.trim_start().starts_with('='))
}

/// Sets the file's variables. A value may refer to those that are set already.
pub(super) fn load(source: &Arc<Source>, values: &mut BTreeMap<String, String>) -> Result<(), Diagnostic> {
    let mut script = Script { source, rest: source.text(), values, expanded_bytes: 0 };
    loop {
        script.rest = script.rest.trim_start_matches(|it: char| it.is_whitespace() || it == ';');
        if script.rest.is_empty() {
            return Ok(());
        } else if script.rest.starts_with('#') {
            script.rest = script.rest.trim_start_matches(|it| !LINE_BREAKS.contains(&it));
        } else {
            script.statement()?;
        }
    }
}

/// The quoting context of a text, which determines where the text ends and what a backslash does.
#[derive(Clone, Copy)]
struct Context {
    is_quoted: bool,
    /// The closing quote or brace, or `None` at the top level of a value.
    closer: Option<char>,
    /// How many `${` are open.
    depth: usize,
    /// False inside a default value that is not needed.
    is_used: bool,
}

struct Script<'a> {
    source: &'a Arc<Source>,
    rest: &'a str,
    values: &'a mut BTreeMap<String, String>,
    /// The total size of all expansions. It is limited, because a few lines that each double a value could exhaust
    /// memory.
    expanded_bytes: usize,
}

impl<'a> Script<'a> {
    fn statement(&mut self) -> Result<(), Diagnostic> {
        let exported = self.rest.strip_prefix("export").filter(|rest| rest.starts_with(BLANKS));
        self.rest = exported.unwrap_or(self.rest);
        self.skip_blanks();
        // `export` expands all its arguments before it sets any.
        let mut assignments = Vec::new();
        loop {
            let start = self.rest;
            let name = self.name();
            if !name.is_empty() && self.equals_sign() {
                let whole = Context { is_quoted: false, closer: None, depth: 0, is_used: true };
                assignments.push((name.to_owned(), self.text(whole)?));
            } else if exported.is_none() || !self.values.contains_key(name) {
                return Err(self.error(start, "expected NAME=value").help("put a value that has spaces in quotes"));
            }
            self.skip_blanks();
            if self.rest.is_empty() || self.rest.starts_with(['\n', '\r', ';', '#']) {
                self.values.extend(assignments);
                return Ok(());
            } else if exported.is_none() {
                return Err(self.error(self.rest, "for a shell, the value ends before this word").help(QUOTE_IT));
            }
        }
    }

    fn name(&mut self) -> &'a str {
        let name;
        (name, self.rest) = split_name(self.rest);
        name
    }

    /// Consumes `=`. A shell rejects `NAME = value`, but it is accepted here because its meaning is clear.
    fn equals_sign(&mut self) -> bool {
        let Some(rest) = self.rest.trim_start_matches(BLANKS).strip_prefix('=') else { return false };
        let is_spaced = self.rest.starts_with(BLANKS) && !rest.trim_start_matches(BLANKS).starts_with('#');
        self.rest = if is_spaced { rest.trim_start_matches(BLANKS) } else { rest };
        true
    }

    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.continuation() {}
    }

    fn continuation(&mut self) -> bool {
        self.eat("\\\r\n") || self.eat("\\\n") || self.eat("\\\r")
    }

    fn eat(&mut self, text: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(text) else { return false };
        self.rest = rest;
        true
    }

    /// The next character, with any kind of line break as `\n`.
    fn next(&mut self) -> Option<char> {
        if self.eat("\r\n") || self.eat("\r") {
            return Some('\n');
        }
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    /// Reads a value, or a part of one with its closing character.
    fn text(&mut self, context: Context) -> Result<String, Diagnostic> {
        let (start, mut text) = (self.rest, String::new());
        let (is_bare, mut may_be_home) = (context.closer.is_none(), !context.is_quoted);
        loop {
            while self.continuation() {}
            let here = self.rest;
            if is_bare && (here.is_empty() || here.starts_with([' ', '\t', '\n', '\r', ';'])) {
                return Ok(text);
            }
            let Some(character) = self.next() else {
                return Err(self.error(start, "the quote or brace before this text is not closed"));
            };
            match character {
                _ if Some(character) == context.closer => return Ok(text),
                '"' => text += &self.text(Context { is_quoted: true, closer: Some('"'), ..context })?,
                '\'' if !context.is_quoted => text += &self.single_quoted()?,
                '\\' if !context.is_quoted || self.rest.starts_with(['$', '`', '"', '\\']) => text.extend(self.next()),
                '$' => text += &self.expansion(here, context)?,
                '`' => return Err(self.needs_shell(here)),
                '~' if may_be_home => return Err(self.needs_shell(here)),
                '&' | '|' | '<' | '>' | '(' | ')' if is_bare => return Err(self.needs_shell(here)),
                _ => text.push(character),
            }
            may_be_home = !context.is_quoted && character == ':';
        }
    }

    fn single_quoted(&mut self) -> Result<String, Diagnostic> {
        let (start, mut text) = (self.rest, String::new());
        loop {
            match self.next() {
                Some('\'') => return Ok(text),
                Some(character) => text.push(character),
                None => return Err(self.error(start, "the quote before this text is not closed")),
            }
        }
    }

    /// Reads the expansion after a `$`. `start` is the remaining text, beginning at that `$`.
    fn expansion(&mut self, start: &str, context: Context) -> Result<String, Diagnostic> {
        let is_braced = self.eat("{");
        let is_special = |it: char| it.is_ascii_digit() || "([@*#?-$!".contains(it);
        if self.rest.starts_with(is_special) || (!context.is_quoted && self.rest.starts_with(['\'', '"'])) {
            return Err(self.needs_shell(start));
        }
        let name = self.name();
        if name.is_empty() {
            return if is_braced { Err(self.needs_shell(start)) } else { Ok("$".to_owned()) };
        }
        let mut value = self.values.get(name).cloned();
        if is_braced && !self.eat("}") {
            if context.depth == MAX_NESTING {
                return Err(self.error(start, too_deep()));
            }
            let replaces_empty = self.eat(":");
            let assigns = self.eat("=");
            if !assigns && !self.eat("-") {
                return Err(self.needs_shell(start));
            }
            let is_used = context.is_used && value.as_ref().is_none_or(|it| replaces_empty && it.is_empty());
            let default = self.text(Context { closer: Some('}'), depth: context.depth + 1, is_used, ..context })?;
            if is_used && assigns {
                self.values.insert(name.to_owned(), default.clone());
            }
            if is_used {
                value = Some(default);
            }
        }
        if value.is_none() && context.is_used {
            // Without braces, the name may be the end of a password, so the message leaves it out.
            let message =
                if is_braced { format!("no value for {name}") } else { "no value for the variable here".into() };
            let help =
                "set it above or with --var, take it from the environment with --var-env, or write `\\$` for a `$`";
            return Err(self.error(start, message).help(help));
        }
        let value = value.unwrap_or_default();
        self.expanded_bytes += value.len();
        if self.expanded_bytes > MAX_FILE_BYTES {
            return Err(too_large(&format!("with its variables filled in, {}", self.source.name())));
        }
        Ok(value)
    }

    fn needs_shell(&self, rest: &str) -> Diagnostic {
        let help = format!("source the file in a shell and use --var-env, or {QUOTE_IT}");
        self.error(rest, "only a shell can evaluate this value").help(help)
    }

    /// Creates an error at the position where `rest` starts.
    fn error(&self, rest: &str, message: impl Into<String>) -> Diagnostic {
        let offset = self.source.text().len() - rest.len();
        Diagnostic::error(message).at(self.source.locate(offset..offset))
    }
}
