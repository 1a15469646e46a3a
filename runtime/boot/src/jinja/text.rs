//! A string that has been split into literal text and Jinja tags.

use std::fmt;

/// A part of a [`Text`].
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Piece {
    /// Text that must reach the node unchanged.
    Literal(String),
    /// One `{{ }}` or `{% %}` tag, on one line, that cloud-init must evaluate.
    Tag(String),
}

/// A string that has been scanned for Jinja tags. Two literals are never adjacent.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Text(pub(super) Vec<Piece>);

impl Text {
    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Tag(tag) => Some(tag.as_str()),
            Piece::Literal(_) => None,
        })
    }

    pub fn push_str(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Piece::Literal(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.0.push(Piece::Literal(text.to_owned())),
        }
    }

    pub fn push_tag(&mut self, tag: &str) {
        self.0.push(Piece::Tag(tag.to_owned()));
    }

    pub fn append(&mut self, other: &Self) {
        for piece in &other.0 {
            match piece {
                Piece::Literal(text) => self.push_str(text),
                Piece::Tag(tag) => self.push_tag(tag),
            }
        }
    }
}

impl From<&str> for Text {
    fn from(literal: &str) -> Self {
        let mut text = Self::default();
        text.push_str(literal);
        text
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(Piece::Literal(text) | Piece::Tag(text))| f.write_str(text))
    }
}
