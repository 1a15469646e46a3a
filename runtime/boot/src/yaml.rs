//! Writes YAML that means the same in versions 1.1 and 1.2, and that is safe to evaluate as a Jinja template first.
//!
//! A YAML library would escape the quotes inside a Jinja tag, and would not escape `{{ .Id }}`, which Jinja rejects.

use keelgen_support::document::{Diagnostic, Source};
use serde_json::{Number, Value};

use crate::Origin;
use crate::jinja::{Piece, Reader, Text};

/// A document whose keys keep their order.
#[derive(Clone)]
pub(crate) enum Node {
    Null,
    Bool(bool),
    Number(Number),
    Text(Text),
    List(Vec<Node>),
    Map(Vec<(Text, Node)>),
}

impl Node {
    /// A map of the entries that have a value.
    pub fn map<const N: usize>(entries: [(&str, Option<Node>); N]) -> Self {
        Self::Map(entries.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect())
    }

    /// A list, unless it would be empty.
    pub fn list(items: impl IntoIterator<Item = Node>) -> Option<Self> {
        let items: Vec<_> = items.into_iter().collect();
        (!items.is_empty()).then_some(Self::List(items))
    }

    /// The keys of a map.
    pub fn keys(&self) -> Vec<String> {
        let Self::Map(entries) = self else { return Vec::new() };
        entries.iter().map(|(key, _)| key.to_string()).collect()
    }

    /// The value of a map's key.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Self::Map(entries) = self else { return None };
        entries.iter_mut().find(|(known, _)| *known == key.into()).map(|(_, value)| value)
    }

    /// Scans every string of `value` for Jinja tags.
    pub fn read(value: &Value, origin: &Origin, reader: &mut Reader<'_>) -> Self {
        Self::convert(value, origin, &mut |text, origin| reader.text(text, origin))
    }

    fn convert(value: &Value, origin: &Origin, read: &mut dyn FnMut(&str, &Origin) -> Text) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(number.clone()),
            Value::String(text) => Self::Text(read(text, origin)),
            Value::Array(items) => Self::List(
                items.iter().enumerate().map(|(index, item)| Self::convert(item, &origin.index(index), read)).collect(),
            ),
            Value::Object(entries) => Self::Map(
                entries
                    .iter()
                    .map(|(key, item)| (read(key, origin), Self::convert(item, &origin.entry(key), read)))
                    .collect(),
            ),
        }
    }

    /// The document as a file's content. Its Jinja tags are kept, and are evaluated with the enclosing document.
    pub fn to_text(&self) -> Text {
        Writer { out: Text::default(), before_jinja: false }.document(self)
    }

    /// The document as the source of a Jinja template.
    pub fn to_template(&self) -> String {
        Writer { out: Text::default(), before_jinja: true }.document(self).to_string()
    }
}

/// Writes a document, treating all of its strings as literal text.
pub fn to_string(value: &Value) -> String {
    Node::convert(value, &Origin::default(), &mut |text, _| text.into()).to_text().to_string()
}

struct Writer {
    out: Text,
    before_jinja: bool,
}

impl Writer {
    fn document(mut self, node: &Node) -> Text {
        self.node(node, 0, 2);
        self.out
    }

    /// Writes a node where the line already reaches `column`. A block scalar's lines start at `block_column`.
    fn node(&mut self, node: &Node, column: usize, block_column: usize) {
        let indent = " ".repeat(column);
        match node {
            Node::Null => self.out.push_str("null\n"),
            Node::Bool(flag) => self.out.push_str(&format!("{flag}\n")),
            Node::Number(number) => self.out.push_str(&format!("{number}\n")),
            Node::Text(text) if self.suits_block(text) => self.block(text, block_column),
            Node::Text(text) => {
                self.inline(text);
                self.out.push_str("\n");
            }
            Node::List(items) if items.is_empty() => self.out.push_str("[]\n"),
            Node::Map(entries) if entries.is_empty() => self.out.push_str("{}\n"),
            Node::List(items) => {
                for (position, item) in items.iter().enumerate() {
                    self.out.push_str(if position == 0 { "" } else { &indent });
                    self.out.push_str("- ");
                    self.node(item, column + 2, column + 2);
                }
            }
            Node::Map(entries) => {
                for (position, (key, value)) in entries.iter().enumerate() {
                    self.out.push_str(if position == 0 { "" } else { &indent });
                    self.inline(key);
                    let (separator, inner) = match value {
                        Node::List(items) if !items.is_empty() => (format!(":\n{indent}"), column),
                        Node::Map(entries) if !entries.is_empty() => (format!(":\n{indent}  "), column + 2),
                        _ => (": ".to_owned(), column),
                    };
                    self.out.push_str(&separator);
                    self.node(value, inner, column + 2);
                }
            }
        }
    }

    /// Whether Jinja will read the output and would mistake some of the literal text for a tag.
    fn needs_jinja_escapes(&self, text: &Text) -> bool {
        let opens_tag = |literal: &str| ["{{", "{%", "{#"].iter().any(|opener| literal.contains(opener));
        let mut pieces = text.pieces().iter().peekable();
        while let Some(piece) = pieces.next() {
            if let Piece::Literal(literal) = piece
                && (opens_tag(literal) || (literal.ends_with('{') && pieces.peek().is_some()))
            {
                return self.before_jinja;
            }
        }
        false
    }

    fn suits_block(&self, text: &Text) -> bool {
        let whole = text.to_string();
        // A block scalar has no escapes, so it is safe both for a tag and for the value that replaces it.
        let wanted = whole.contains('\n') || text.tags().any(|tag| self.before_jinja || tag.contains('\''));
        // A statement may remove the indentation or the line break next to it.
        let has_statement = text.tags().any(|tag| tag.starts_with("{%"));
        let is_writable = whole.chars().all(|c| c == '\n' || c == '\t' || is_printable(c));
        let ends_clearly = whole.trim_end_matches('\n').ends_with(|c: char| !c.is_whitespace());
        wanted && is_writable && ends_clearly && !has_statement && !self.needs_jinja_escapes(text)
    }

    fn block(&mut self, text: &Text, column: usize) {
        let whole = text.to_string();
        let indicator = if whole.starts_with(char::is_whitespace) { "2" } else { "" };
        let chomping = match whole.len() - whole.trim_end_matches('\n').len() {
            0 => "-",
            1 => "",
            _ => "+",
        };
        self.out.push_str(&format!("|{indicator}{chomping}\n"));
        let indent = " ".repeat(column);
        let mut at_line_start = true;
        for piece in text.pieces() {
            let (Piece::Literal(source) | Piece::Tag(source)) = piece;
            for line in source.split_inclusive('\n') {
                if at_line_start && line != "\n" {
                    self.out.push_str(&indent);
                }
                match piece {
                    Piece::Literal(_) => self.out.push_str(line),
                    Piece::Tag(_) => self.out.push_tag(line),
                }
                at_line_start = line.ends_with('\n');
            }
        }
        self.out.push_str(if at_line_start { "" } else { "\n" });
    }

    fn inline(&mut self, text: &Text) {
        let whole = text.to_string();
        if is_plain(&whole) {
            return self.out.push_str(&whole);
        }
        let suits_single = whole.chars().all(|c| is_printable(c) && c != '\'') && !self.needs_jinja_escapes(text);
        if suits_single {
            self.out.push_str("'");
            self.out.append(text);
            return self.out.push_str("'");
        }
        self.out.push_str("\"");
        for piece in text.pieces() {
            match piece {
                Piece::Literal(literal) => self.out.push_str(&escape(literal, self.before_jinja)),
                // Jinja accepts either quote. Single quotes keep the document valid YAML before Jinja runs.
                Piece::Tag(tag) if !tag.contains(['\'', '\\']) => self.out.push_tag(&tag.replace('"', "'")),
                Piece::Tag(tag) => self.out.push_tag(tag),
            }
        }
        self.out.push_str("\"");
    }
}

/// Whether every YAML parser accepts the character unescaped.
fn is_printable(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether every YAML parser reads the text as a string when it is unquoted.
fn is_plain(text: &str) -> bool {
    const KEYWORDS: [&str; 11] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "nan", "inf"];
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_./:+=-".contains(c))
        && !text.ends_with(':')
        && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(text))
}

fn escape(literal: &str, escape_jinja: bool) -> String {
    let mut escaped = String::new();
    let mut chars = literal.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' | '\\' => escaped.extend(['\\', c]),
            '\n' => escaped.push_str("\\n"),
            '\t' => escaped.push_str("\\t"),
            '{' if escape_jinja && matches!(chars.peek(), None | Some('{' | '%' | '#')) => escaped.push_str("\\x7b"),
            c if is_printable(c) => escaped.push(c),
            c => escaped.push_str(&format!("\\u{:04x}", u32::from(c))),
        }
    }
    escaped
}

/// Parses one YAML document that is embedded in a string field.
pub fn parse(text: &str) -> Result<Value, String> {
    let describe = |error: Diagnostic| match error.location {
        Some(location) => format!("{}, in its line {}", error.message, location.line),
        None => error.message,
    };
    let mut documents = Source::new("", text).documents().collect::<Result<Vec<_>, _>>().map_err(describe)?;
    if documents.len() > 1 {
        return Err("it holds more than one document".to_owned());
    }
    Ok(documents.pop().map(|document| document.value).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Problems;

    fn read_back(text: &str) -> Value {
        parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
    }

    #[test]
    fn any_string_round_trips_and_is_escaped_for_jinja() {
        let parts = [
            "yes", "0644", "1:30", "~", " ", "\n", "\n", "\t", "\r", "'", "\"", "\\", ": ", " #", "- ", "{", "%", "#",
            "}", "a", "/", "=", "<<", "*", "!", "|", "---", "\u{7f}", "\u{85}", "\u{a0}", "\u{2028}", "😀", "\0",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..random.usize(..6)).filter_map(|_| random.choice(parts)).collect();
            let value = json!({"k": text, "l": [text, [text], {"m": text}], format!("k{text}."): {}, "z": text});
            assert_eq!(read_back(&to_string(&value)), value);
            let template = Node::convert(&value, &Origin::default(), &mut |text, _| text.into()).to_template();
            assert_eq!(read_back(&template), value);
            assert!(!["{{", "{%", "{#"].iter().any(|opener| template.contains(opener)), "{template}");
        }
    }

    #[test]
    fn a_jinja_tag_is_preserved_in_a_nested_document() {
        for source in
            [r#"{{ ds.meta_data["a"] }}"#, "{{ ds.meta_data['a'] }}", r#"it's {{ ds.meta_data["a"] }} {{.B}}"#]
        {
            let mut reader = Reader { data: None, without_jinja: None, problems: &mut Problems::default() };
            let inner = Node::read(&json!({"name": source}), &Origin::default(), &mut reader).to_text();
            let template = Node::map([("content", Some(Node::Text(inner)))]).to_template();
            let data = minijinja::value::Serde(json!({"ds": {"meta_data": {"a": "h"}}}));
            let rendered = minijinja::Environment::new().render_str(&template, data).unwrap();
            let expected = if source.starts_with("it") { "it's h {{.B}}" } else { "h" };
            assert_eq!(read_back(read_back(&rendered)["content"].as_str().unwrap()), json!({"name": expected}));
            assert!(read_back(&template).is_object());
        }
    }
}
