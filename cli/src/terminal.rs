//! Results go to standard output, and everything else to standard error.

use std::io::{ErrorKind, Write};
use std::sync::LazyLock;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use keelgen_support::document::{Diagnostic, Location, Severity, printable};

use crate::progress;

/// A message line longer than this is shortened in the middle. That happens when it quotes a huge name from the input.
const LONGEST_LINE: usize = 2000;

static HAS_COLOUR: LazyLock<bool> = LazyLock::new(|| supports_colour(&std::io::stderr()));

/// How a command ended.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Fine = 0,
    Invalid = 1,
    NotChecked = 2,
}

/// The errors that stopped a command, and its exit status.
pub(crate) struct Stop(Vec<Diagnostic>, Exit);

impl Stop {
    pub fn error(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }

    /// The command could run, but its input is invalid.
    pub fn invalid(diagnostics: impl Into<Vec<Diagnostic>>) -> Self {
        Self(diagnostics.into(), Exit::Invalid)
    }

    pub fn report(self) -> Exit {
        show(&self.0);
        self.1
    }
}

impl<T: Into<keelgen_emit::Failure>> From<T> for Stop {
    fn from(errors: T) -> Self {
        Self(errors.into().diagnostics, Exit::NotChecked)
    }
}

/// Writes to standard output. A closed pipe, as with `| head`, is not an error and doesn't change the exit status.
pub(crate) fn print(result: impl AsRef<[u8]>) -> Result<(), Stop> {
    let mut out = std::io::stdout();
    match progress::suspend(|| out.write_all(result.as_ref()).and_then(|()| out.flush())) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Stop::error(format!("can't write the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a summary or status line to standard error.
pub(crate) fn say(text: impl AsRef<str>) {
    tell(&(lines(text.as_ref()) + "\n"));
}

/// Writes diagnostics.
pub(crate) fn show<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    for diagnostic in diagnostics {
        tell(&rendered(diagnostic));
    }
}

/// Writes text to standard error as it is. The caller must have escaped any control characters from the input.
pub(crate) fn tell(text: &str) {
    // If standard error is closed, there is nowhere to report the failure.
    _ = progress::suspend(|| std::io::stderr().write_all(text.as_bytes()));
}

/// Formats a diagnostic for display. The source line is included unless it is secret.
pub(crate) fn rendered(diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    // If the message has a location, any line break in it came from the input. It is escaped so that it can't look like
    // the start of another message.
    let place = diagnostic.location.as_ref();
    let clean = if place.is_some() { one_line } else { lines };
    let mut group = Group::with_title(level.primary_title(clean(&diagnostic.message)));
    if let Some(place) = place {
        group = with_location(group, place, diagnostic.secret);
    }
    let group = group.elements(diagnostic.help.iter().map(|help| Level::HELP.message(clean(help))));
    let text = if *HAS_COLOUR { Renderer::styled() } else { Renderer::plain() }.render(&[group]) + "\n";
    place.and_then(|place| with_column(&text, place.column)).unwrap_or(text)
}

fn with_location<'a>(group: Group<'a>, place: &Location, is_secret: bool) -> Group<'a> {
    if is_secret {
        return group.element(Origin::path(one_line(place.file())).line(place.line).char_column(place.column));
    }
    let (line, marked) = place.excerpt();
    let snippet = Snippet::source(line).line_start(place.line).path(one_line(place.file()));
    group.element(snippet.annotation(AnnotationKind::Primary.span(marked)))
}

/// Puts the real column in the location line. The renderer counts columns in the excerpt, which may have been
/// shortened.
fn with_column(text: &str, column: usize) -> Option<String> {
    let (title, rest) = text.split_once('\n')?;
    let (place, rest) = rest.split_once('\n')?;
    Some(format!("{title}\n{}:{column}\n{rest}\n", place.rsplit_once(':')?.0))
}

/// Escapes control characters in text from the input, and shortens it if it is too long.
pub(crate) fn one_line(text: &str) -> String {
    if text.len() <= LONGEST_LINE {
        return printable(text);
    }
    let (head, tail) = (LONGEST_LINE / 4, text.len() - LONGEST_LINE / 4);
    printable(&format!("{}…{}", &text[..text.floor_char_boundary(head)], &text[text.ceil_char_boundary(tail)..]))
}

fn lines(text: &str) -> String {
    text.split('\n').map(one_line).collect::<Vec<_>>().join("\n")
}

/// Whether a stream should get colour, given what it is connected to and variables such as `NO_COLOR`.
pub(crate) fn supports_colour(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

/// An object as a YAML document.
pub(crate) fn yaml(object: &keelgen_support::json::Value) -> Result<String, Diagnostic> {
    serde_saphyr::to_string(object).map_err(|error| Diagnostic::error(format!("can't write YAML: {error}")))
}
