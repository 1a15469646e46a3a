//! Results go to standard output, and everything else to standard error.

use std::io::{ErrorKind, IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use keelgen_support::document::{Diagnostic, Location, Severity};

/// A line longer than this is minified JSON, and no help to a reader.
const LONGEST_EXCERPT: usize = 400;

/// How a command ended.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Fine = 0,
    FoundWanting = 1,
    NotJudged = 2,
}

/// Why a command could not go on.
pub(crate) struct Stop(Vec<Diagnostic>);

impl Stop {
    pub fn error(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }

    pub fn report(self) -> Exit {
        show(&self.0);
        Exit::NotJudged
    }
}

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<Vec<Diagnostic>> for Stop {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self(diagnostics)
    }
}

impl From<keelgen_emit::Failure> for Stop {
    fn from(failure: keelgen_emit::Failure) -> Self {
        Self(failure.diagnostics)
    }
}

/// Writes a result. A reader that has seen enough and closed the pipe changes no verdict.
pub(crate) fn print(result: impl AsRef<[u8]>) -> Result<(), Stop> {
    let mut out = std::io::stdout().lock();
    match out.write_all(result.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Stop::error(format!("can't write the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line of progress or a summary.
pub(crate) fn say(line: impl AsRef<str>) {
    // With standard error gone, there is nobody to tell.
    _ = writeln!(std::io::stderr(), "{}", line.as_ref());
}

/// Writes diagnostics, each with its line of the file unless that is secret.
pub(crate) fn show<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    let is_coloured = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    for diagnostic in diagnostics {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let group = Group::with_title(level.primary_title(&diagnostic.message));
        let group = diagnostic.location.iter().fold(group, |group, place| with_place(group, place, diagnostic.secret));
        let group = group.elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)));
        say(renderer.render(&[group]) + if diagnostic.location.is_some() { "\n" } else { "" });
    }
}

fn with_place<'a>(group: Group<'a>, place: &'a Location, is_secret: bool) -> Group<'a> {
    let line = place.line_text();
    if is_secret || line.len() > LONGEST_EXCERPT {
        return group.element(Origin::path(place.file()).line(place.line).char_column(place.column));
    }
    let offset = |characters: usize| line.char_indices().nth(characters).map_or(line.len(), |(offset, _)| offset);
    let marked = AnnotationKind::Primary.span(offset(place.column - 1)..offset(place.column - 1 + place.width));
    group.element(Snippet::source(line).line_start(place.line).path(place.file()).annotation(marked))
}
