//! The text of one file.

use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::{Diagnostic, Document, Location};

/// The largest file that is read.
const MAX_BYTES: u64 = 1 << 30;

/// A file's name and text.
pub struct Source {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Text that is at hand already, under the name that messages should use.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), line_starts: OnceLock::new() })
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Arc<Self>, Diagnostic> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "<stdin>".to_owned() } else { path.display().to_string() };
        let mut bytes = Vec::new();
        let read = match is_stdin {
            true => std::io::stdin().take(MAX_BYTES + 1).read_to_end(&mut bytes),
            false => std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)),
        };
        match read {
            Ok(length) if length as u64 <= MAX_BYTES => Self::decode(name, bytes),
            Ok(_) => Err(Diagnostic::error(format!("{name} is larger than the limit of 1 GiB"))),
            Err(error) => Err(Diagnostic::error(format!("can't read {name}: {error}"))),
        }
    }

    /// Takes bytes in UTF-8, or in UTF-16 with a byte order mark.
    pub fn decode(name: impl Into<String>, bytes: Vec<u8>) -> Result<Arc<Self>, Diagnostic> {
        let utf16 = |units: &[u8], unit: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(&units.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
        };
        let text = match bytes.as_slice() {
            [0xFF, 0xFE, units @ ..] => Ok(utf16(units, u16::from_le_bytes)),
            [0xFE, 0xFF, units @ ..] => Ok(utf16(units, u16::from_be_bytes)),
            [0xEF, 0xBB, 0xBF, text @ ..] => String::from_utf8(text.to_vec()),
            _ => String::from_utf8(bytes),
        };
        match text {
            Ok(text) => Ok(Self::new(name, text)),
            Err(error) => {
                let offset = error.utf8_error().valid_up_to();
                let place = Self::new(name, String::from_utf8_lossy(error.as_bytes())).locate(offset..offset);
                Err(Diagnostic::error("the file is not UTF-8").at(place).help("save it as UTF-8"))
            }
        }
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The documents of a YAML stream, a JSON value, JSON Lines or a `kind: List`, one at a time.
    pub fn documents(self: &Arc<Self>) -> impl Iterator<Item = Result<Document, Diagnostic>> {
        super::documents(self)
    }

    /// The place of these bytes of the text.
    pub fn locate(self: &Arc<Self>, bytes: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(bytes.start);
        let line = self.line_starts().partition_point(|&line_start| line_start <= start);
        let (line_start, line_end) =
            (self.line_starts()[line - 1], self.text.floor_char_boundary(bytes.end.max(start)));
        let column = self.text[line_start..start].chars().count() + 1;
        let width = self.text[start..line_end].chars().take_while(|&it| it != '\n' && it != '\r').count();
        Location { source: self.clone(), line, column, width: width.max(1) }
    }

    /// The place at a line and a column in bytes, both from 1.
    pub fn locate_line(self: &Arc<Self>, line: usize, column: usize) -> Location {
        let line_start = self.line_starts().get(line.saturating_sub(1)).copied().unwrap_or(self.text.len());
        let start = line_start.saturating_add(column.saturating_sub(1));
        self.locate(start..start)
    }

    /// The text of a line, counted from 1.
    pub(super) fn line(&self, line: usize) -> &str {
        let start = self.line_starts().get(line.saturating_sub(1));
        start.and_then(|&start| self.text[start..].lines().next()).unwrap_or_default()
    }

    fn line_starts(&self) -> &[usize] {
        let starts = || [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        self.line_starts.get_or_init(starts)
    }
}

/// Leaves the text out, as it may hold secrets.
impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name).finish()
    }
}
