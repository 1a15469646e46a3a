//! Finds the Jinja tags in a string. A tag is evaluated only if it is valid and reads nothing but instance data.

use std::collections::BTreeSet;

use minijinja::Environment;

use super::instance::InstanceData;
use super::text::{Piece, Text};

/// A longer tag is assumed not to be for cloud-init. The limit keeps the scanning time linear.
const MAX_TAG: usize = 512;
/// The parser recurses for each `elif` without a limit. The message `TOO_MANY_ELIFS` repeats this number.
const MAX_ELIFS: usize = 100;

/// Top-level names of instance data that are specific to cloud-init.
const NAMES: &str = "ds v1 sys_info merged_cfg merged_system_cfg local_hostname instance_id availability_zone \
    cloud_id cloud_name distro_release distro_version kernel_release public_ssh_keys subplatform system_platform";
/// Top-level names of instance data that any template might use.
const COMMON_NAMES: &str = "distro features machine platform python_version region system_info variant";
const GLOBALS: &str = "dict loop namespace range";
const STATEMENTS: &str = "if elif else endif for endfor set endset with endwith filter endfilter raw";
/// Jinja's built-in filters. cloud-init adds none, and discards the whole document if it uses an unknown one.
const FILTERS: &str = "abs attr batch capitalize center count d default dictsort e escape filesizeformat first float \
    forceescape format groupby indent int items join last length list lower map max min pprint random reject \
    rejectattr replace reverse round safe select selectattr slice sort string striptags sum title tojson trim \
    truncate unique upper urlencode urlize wordcount wordwrap xmlattr";

const UNKNOWN: &str = "looks like Jinja, but uses a name that cloud-init does not define; it is written unchanged";
const BROKEN: &str = "mentions instance data, but is not valid Jinja; it is written unchanged";
const GO_ESCAPE: &str = "is a Go template escape, which nothing here expands; it is written unchanged. \
    To have cloud-init fill it in, keep only the inner `{{ }}`";
const UNSUPPORTED_BLOCK: &str =
    "starts Jinja statements that are incomplete or read more than instance data; they are written unchanged";
const TOO_MANY_ELIFS: &str =
    "starts Jinja statements with more than the limit of 100 `elif`s; they are written unchanged";
const COMMENT: &str = "looks like a Jinja comment; it is written unchanged";
const COMMON: &str = "is treated as cloud-init's instance data. Write `v1.NAME` if it is, or put it between \
    `{% raw %}` and `{% endraw %}` if it is not";

pub(super) struct Scan {
    pub text: Text,
    /// Each warning, with the first tag that caused it.
    pub warnings: Vec<(String, &'static str)>,
}

enum Token<'a> {
    Plain(&'a str),
    Expression(&'a str),
    Statement(&'a str),
    /// An escape such as a `raw` block: its source, and the text that it produces.
    Escape(&'a str, &'a str),
}

pub(super) fn scan(source: &str, data: Option<&InstanceData>) -> Scan {
    if !["{{", "{%", "{#"].iter().any(|opener| source.contains(opener)) {
        return Scan { text: source.into(), warnings: Vec::new() };
    }
    let mut scanner = Scanner { environment: Environment::empty(), data, warnings: Vec::new() };
    let tokens = scanner.tokens(source);
    let text = scanner.assemble(&tokens);
    Scan { text, warnings: scanner.warnings }
}

struct Scanner<'a> {
    environment: Environment<'a>,
    data: Option<&'a InstanceData>,
    warnings: Vec<(String, &'static str)>,
}

impl Scanner<'_> {
    fn warn(&mut self, tag: &str, warning: &'static str) {
        if self.warnings.iter().all(|(_, known)| *known != warning) {
            self.warnings.push((tag.to_owned(), warning));
        }
    }

    fn tokens<'s>(&mut self, source: &'s str) -> Vec<Token<'s>> {
        let (mut tokens, mut rest) = (Vec::new(), source);
        let mut has_endraw = true;
        while let Some(start) = rest.find('{') {
            let (before, from) = rest.split_at(start);
            tokens.push(Token::Plain(before));
            let token = match from.as_bytes().get(1) {
                Some(b'{') => self.expression(from),
                Some(b'%') => statement(from, &mut has_endraw),
                Some(b'#') if !before.ends_with('$') => self.comment(from),
                _ => None,
            };
            let token = token.unwrap_or(Token::Plain("{"));
            let (Token::Plain(taken) | Token::Expression(taken) | Token::Statement(taken) | Token::Escape(taken, _)) =
                token;
            rest = &from[taken.len()..];
            tokens.push(token);
        }
        tokens.push(Token::Plain(rest));
        tokens
    }

    fn comment<'s>(&mut self, from: &'s str) -> Option<Token<'s>> {
        let end = window(from).get(2..)?.find("#}")?;
        self.warn(&from[..end + 4], COMMENT);
        None
    }

    fn expression<'s>(&mut self, from: &'s str) -> Option<Token<'s>> {
        let reads_data = |text: &str| ["ds.", "ds[", "v1."].iter().any(|start| text.trim_start().starts_with(start));
        let Some(tag) = tag(from, "}}") else {
            let line = window(from).lines().next()?;
            if reads_data(&line[2..]) {
                self.warn(line, BROKEN);
            }
            return None;
        };
        let inner = inside(tag);
        if let Some(quoted) = string_literal(inner, "\"'").filter(|text| text.contains(['{', '}'])) {
            return Some(Token::Escape(tag, quoted));
        }
        if let Some(quoted) = string_literal(inner, "`") {
            if quoted.split("{{").skip(1).any(reads_data) {
                self.warn(tag, GO_ESCAPE);
            }
            return Some(Token::Plain(tag));
        }
        if self.names(tag).is_some() {
            return Some(Token::Expression(tag));
        }
        if reads_data(inner) {
            self.warn(tag, BROKEN);
        }
        None
    }

    /// The names that a template reads, if it is valid.
    fn names(&self, template: &str) -> Option<BTreeSet<String>> {
        let names = self.environment.template_from_str(template).ok()?.undeclared_variables(false);
        Some(names.into_iter().filter(|name| !has_word(GLOBALS, name)).collect())
    }

    fn is_known(&self, name: &str) -> bool {
        has_word(NAMES, name) || has_word(COMMON_NAMES, name) || self.data.is_some_and(|data| data.defines(name))
    }

    fn reads_only_data(&self, template: &str) -> bool {
        let names = self.names(template).unwrap_or_default();
        !names.is_empty() && names.iter().all(|name| self.is_known(name)) && has_known_filters(template)
    }

    fn assemble(&mut self, tokens: &[Token<'_>]) -> Text {
        // Statements bind names and come in pairs, so if a string has any, its tags are checked as one template.
        let tags = tokens.iter().filter_map(|token| match token {
            Token::Expression(tag) | Token::Statement(tag) => Some(*tag),
            _ => None,
        });
        let first_statement = tokens.iter().find(|token| matches!(token, Token::Statement(_)));
        let mut all_evaluated = false;
        if let Some(Token::Statement(first)) = first_statement {
            let has_too_many_elifs = tags.clone().filter(|tag| inside(tag).starts_with("elif")).count() > MAX_ELIFS;
            all_evaluated = !has_too_many_elifs && self.reads_only_data(&tags.collect::<String>());
            if !all_evaluated {
                self.warn(first, if has_too_many_elifs { TOO_MANY_ELIFS } else { UNSUPPORTED_BLOCK });
            }
        }
        let mut builder = Builder::default();
        for token in tokens {
            match *token {
                Token::Plain(text) | Token::Escape(_, text) => builder.literal(text),
                Token::Statement(tag) | Token::Expression(tag) if all_evaluated => builder.tag(tag),
                Token::Expression(tag) if self.check_expression(tag) => builder.tag(tag),
                Token::Statement(tag) | Token::Expression(tag) => builder.literal(tag),
            }
        }
        builder.text
    }

    /// Whether an expression is evaluated, in a string whose tags can't be evaluated as one template.
    fn check_expression(&mut self, tag: &str) -> bool {
        let names = self.names(tag).unwrap_or_default();
        let has_tags = self.reads_only_data(tag);
        if has_tags && names.iter().any(|name| has_word(COMMON_NAMES, name)) {
            self.warn(tag, COMMON);
        } else if !has_tags && names.iter().any(|name| !has_word("if with end else json", name)) {
            self.warn(tag, UNKNOWN);
        }
        has_tags
    }
}

/// Applies whitespace control now, because on the node it would also remove the YAML indentation around the string.
#[derive(Default)]
struct Builder {
    text: Text,
    trim_space: bool,
    trim_newline: bool,
}

impl Builder {
    fn literal(&mut self, mut text: &str) {
        if self.trim_space {
            text = text.trim_start();
        } else if self.trim_newline && !text.is_empty() {
            text = text.strip_prefix('\n').unwrap_or(text);
            self.trim_newline = false;
        }
        if !text.is_empty() {
            (self.trim_space, self.trim_newline) = (false, false);
            self.text.push_str(text);
        }
    }

    fn tag(&mut self, tag: &str) {
        let (open, close) = (&tag[..2], &tag[tag.len() - 2..]);
        let body = &tag[2..tag.len() - 2];
        if body.starts_with('-')
            && let Some(Piece::Literal(last)) = self.text.0.last_mut()
        {
            last.truncate(last.trim_end().len());
        }
        // cloud-init turns `trim_blocks` on.
        (self.trim_space, self.trim_newline) = (body.ends_with('-'), open == "{%");
        if inside(tag) == body.trim() && !body.contains(char::is_control) {
            self.text.push_tag(tag);
        } else {
            self.text.push_tag(&format!("{open} {} {close}", inside(tag).replace(char::is_control, " ")));
        }
    }
}

fn has_word(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

fn window(from: &str) -> &str {
    &from[..from.floor_char_boundary(MAX_TAG)]
}

/// The characters of `text` that are outside string literals, with their offsets.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut escaped) = (None, false);
    text.char_indices().filter(move |&(_, c)| {
        match quote {
            Some(_) if escaped => escaped = false,
            Some('"' | '\'') if c == '\\' => escaped = true,
            Some(open) if c == open => quote = None,
            Some(_) => {}
            None if "\"'`".contains(c) => quote = Some(c),
            None => return true,
        }
        false
    })
}

/// The tag that opens at the start of `from` and ends with `close`.
fn tag<'s>(from: &'s str, close: &str) -> Option<&'s str> {
    let body = window(from).get(2..)?;
    let mut depth = 0usize;
    let (end, _) = unquoted(body).find(|&(offset, c)| {
        let is_end = depth == 0 && body[offset..].starts_with(close);
        depth = if c == '{' { depth + 1 } else { depth.saturating_sub(usize::from(c == '}')) };
        is_end
    })?;
    from.get(..end + 4)
}

/// A tag without its delimiters and whitespace control.
fn inside(tag: &str) -> &str {
    let body = &tag[2..tag.len() - 2];
    let body = body.strip_prefix(['-', '+']).unwrap_or(body);
    body.strip_suffix(['-', '+']).unwrap_or(body).trim()
}

fn string_literal<'s>(text: &'s str, quotes: &str) -> Option<&'s str> {
    let quote = text.chars().next().filter(|c| quotes.contains(*c))?;
    text.strip_prefix(quote)?.strip_suffix(quote).filter(|inner| !inner.contains([quote, '\\']))
}

fn statement<'s>(from: &'s str, has_endraw: &mut bool) -> Option<Token<'s>> {
    let open = tag(from, "%}")?;
    let keyword = inside(open).split(|c: char| !c.is_ascii_alphabetic()).next()?;
    if inside(open) == "raw" && *has_endraw {
        let body = &from[open.len()..];
        let closer = |(start, _)| Some((start, tag(&body[start..], "%}").filter(|tag| inside(tag) == "endraw")?));
        if let Some((start, close)) = body.match_indices("{%").find_map(closer) {
            let (mut text, mut end) = (&body[..start], open.len() + start + close.len());
            if open.ends_with("-%}") {
                text = text.trim_start();
            }
            if close.starts_with("{%-") {
                text = text.trim_end();
            }
            // Jinja drops the line break after a tag. That would join two lines, unless the tag is on its own line.
            if text.ends_with('\n') && from[end..].starts_with('\n') {
                end += 1;
            }
            return Some(Token::Escape(&from[..end], text.strip_prefix('\n').unwrap_or(text)));
        }
        *has_endraw = false;
    }
    has_word(STATEMENTS, keyword).then_some(Token::Statement(open))
}

fn has_known_filters(template: &str) -> bool {
    unquoted(template).filter(|&(_, c)| c == '|').all(|(offset, _)| {
        let name = template[offset + 1..].trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
        name.is_some_and(|name| has_word(FILTERS, name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In `expected`, the tags to evaluate are between `«` and `»`.
    fn check(source: &str, expected: &str, warnings: &[&str]) {
        let scan = scan(source, None);
        let show = |piece: &Piece| match piece {
            Piece::Literal(text) => text.clone(),
            Piece::Tag(tag) => format!("«{tag}»"),
        };
        assert_eq!(scan.text.pieces().iter().map(show).collect::<String>(), expected);
        assert_eq!(scan.warnings.iter().map(|(_, warning)| *warning).collect::<Vec<_>>(), warnings, "{source}");
    }

    #[test]
    fn instance_data_is_evaluated() {
        check(r#"a {{ ds.meta_data["local_hostname"] }} b"#, r#"a «{{ ds.meta_data["local_hostname"] }}» b"#, &[]);
        check("{{local_hostname|replace('}}','')}}", "«{{local_hostname|replace('}}','')}}»", &[]);
        check("{{{ v1.region }}}", "{«{{ v1.region }}»}", &[]);
        check("a \n{{- v1.region -}} \n b", "a«{{ v1.region }}»b", &[]);
        check("{{ region }}", "«{{ region }}»", &[COMMON]);
        check("{% set h = v1.region %}\n{{ h }}", "«{% set h = v1.region %}»«{{ h }}»", &[]);
    }

    #[test]
    fn other_languages_are_left_alone() {
        for source in
            ["{{ .Id }}", "${#a[@]} ${#b}", "{%s}", "{{if .A}}x{{else}}y{{end}}", "{{1,2}}", "{{", "{{é", "{%}"]
        {
            check(source, source, &[]);
        }
        check("{{.A}} {{ v1.region }} ${#a}", "{{.A}} «{{ v1.region }}» ${#a}", &[]);
    }

    #[test]
    fn ambiguous_text_is_unchanged_and_gets_a_warning() {
        for (source, warning) in [
            ("{{ nope.a.b }}", UNKNOWN),
            ("{{ v1.region | b64encode }}", UNKNOWN),
            ("{{ ds.meta_data.hostname }", BROKEN),
            ("{{ ds.meta_data. }}", BROKEN),
            ("{{ `{{ v1.instance_id }}` }}", GO_ESCAPE),
            ("{# b #}", COMMENT),
            ("{% if v1.region %}", UNSUPPORTED_BLOCK),
            ("{% raw %}", UNSUPPORTED_BLOCK),
        ] {
            check(source, source, &[warning]);
        }
    }

    #[test]
    fn a_chain_of_elifs_has_a_limit() {
        let chain = |count| format!("{{% if v1.a %}}{}{{% endif %}}", "{% elif v1.b %}".repeat(count));
        assert_eq!(scan(&chain(100), None).text.tags().count(), 102);
        check(&chain(30_000), &chain(30_000), &[TOO_MANY_ELIFS]);
    }

    #[test]
    fn escapes_are_replaced_by_their_text() {
        check("{% raw %}{{ v1.region }}{% endraw %}\nx", "{{ v1.region }}\nx", &[]);
        check("{% raw %}\n{{ a }}\n{% endraw %}\nx", "{{ a }}\nx", &[]);
        check("{{ '{{' }} .Id }}", "{{ .Id }}", &[]);
    }
}
