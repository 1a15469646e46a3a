//! Converts protox's errors to diagnostics with positions.

use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Location, Source};

use super::limits::MAX_NESTED_MESSAGES;

/// The maximum number of files whose errors are shown, and of errors shown for each file.
pub(super) const MAX_ERRORS: usize = 100;

/// Converts a protox error, which may contain several problems in `source`. `offset` maps a position in
/// the text that protox read to one in the source.
pub(super) fn diagnose(
    error: &protox::Error,
    source: Option<&Arc<Source>>,
    offset: &dyn Fn(usize) -> usize,
) -> Vec<Diagnostic> {
    if let Some(refusal) = source.and_then(|source| refuse_no_break_space(error, source, offset)) {
        return vec![refusal];
    }
    let first: &dyn miette::Diagnostic = error;
    let convert = |problem: &dyn miette::Diagnostic| {
        let mut diagnostic = Diagnostic::error(problem.to_string());
        if diagnostic.message.ends_with("recursion limit for nested messages") {
            diagnostic.message += &format!(": at most {MAX_NESTED_MESSAGES} may be inside one another");
        }
        // With two labels, the first marks the earlier definition and the second marks the conflict.
        let bytes =
            problem.labels().and_then(Iterator::last).map(|it| offset(it.offset())..offset(it.offset() + it.len()));
        diagnostic.location = source.map(|source| match bytes {
            Some(bytes) => source.locate(bytes),
            None => position(error, source).unwrap_or_else(|| source.locate(0..0)),
        });
        diagnostic.help = match error.is_file_not_found() {
            true => Some(import_help(&diagnostic.message).into()),
            false => problem.help().map(|help| help.to_string()),
        };
        diagnostic
    };
    let mut problems = [first].into_iter().chain(first.related().into_iter().flatten());
    let mut shown: Vec<_> = problems.by_ref().take(MAX_ERRORS).map(convert).collect();
    if let (more @ 1.., Some(source)) = (problems.count(), source) {
        shown.push(Diagnostic::error(format!("{} has {more} more errors", source.name())));
    }
    shown
}

/// Text copied from a web page often contains no-break spaces, which protox only reports as invalid tokens.
fn refuse_no_break_space(
    error: &protox::Error,
    source: &Arc<Source>,
    offset: &dyn Fn(usize) -> usize,
) -> Option<Diagnostic> {
    let at = offset(miette::Diagnostic::labels(error)?.last()?.offset());
    source.text().get(at..)?.starts_with('\u{a0}').then(|| {
        let error = Diagnostic::error("this is a no-break space").at(source.locate(at..at));
        error.help("replace each one in the file with a plain space")
    })
}

/// protox has no text for an edition file, so its errors there have a position only in their `Debug` form.
fn position(error: &protox::Error, source: &Arc<Source>) -> Option<Location> {
    let (text, file) = (format!("{error:?}"), error.file()?);
    let mut numbers = text.strip_prefix(file)?.split(':').skip(1).map(str::parse);
    match (numbers.next(), numbers.next()) {
        (Some(Ok(line)), Some(Ok(column))) => Some(source.locate_line(line, column)),
        _ => source.text().find(text.split('\'').nth(1)?).map(|at| source.locate(at..at)),
    }
}

fn import_help(message: &str) -> &'static str {
    if message.contains("buf/validate/validate.proto") {
        return "in your buf module, `buf export --output DIR` writes this file and the other dependencies; it is also in \
                github.com/bufbuild/protovalidate. Pass the folder above buf/ with -I, or `include` in keelgen.toml";
    }
    "pass the folder that the import is relative to with -I, or `include` in keelgen.toml"
}
