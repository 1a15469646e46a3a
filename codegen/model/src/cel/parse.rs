//! Parses an expression, with the same limits as the API server.

use std::sync::LazyLock;
use std::thread;

use cel::Env;
use cel::common::ast::SourceInfo;
use cel::parser::Expression as Syntax;

use super::CompileError;

const MAX_CHARACTERS: usize = 100_000;
/// How deep an expression may nest. Each link of a chain such as `a + b + c` is a level.
pub(super) const MAX_DEPTH: u16 = 250;
/// The parser needs over 100 kB per level in a debug build. Unused stack pages cost no memory.
const STACK_BYTES: usize = 128 << 20;

pub(super) type Parsed = (Syntax, SourceInfo);

/// No macros are declared, so the parser leaves them as plain calls.
static ENVIRONMENT: LazyLock<Env> = LazyLock::new(Env::default);

/// Runs `work` on a thread whose stack is large enough for the deepest allowed expression.
pub(super) fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, CompileError> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let worker = worker.map_err(|error| CompileError::new(0, format!("cannot start the CEL parser: {error}")))?;
        worker.join().map_err(|_| CompileError::new(0, "the CEL parser failed"))
    })
}

pub(super) fn parse(text: &str) -> Result<Parsed, CompileError> {
    if text.trim().is_empty() {
        return Err(CompileError::new(0, "the expression is empty"));
    }
    if let Some((offset, _)) = text.char_indices().nth(MAX_CHARACTERS) {
        return Err(CompileError::new(offset, format!("an expression may have at most {MAX_CHARACTERS} characters")));
    }
    let parser = ENVIRONMENT.parser().max_recursion_depth(MAX_DEPTH);
    parser.parse_with_source_info(text).map_err(|failure| {
        let first = failure.errors.iter().find(|error| error.pos.0 > 0).or(failure.errors.first());
        let (position, message) = first.map_or(((0, 0), ""), |error| (error.pos, &error.msg));
        CompileError { offset: offset_of(text, position), message: reworded(message) }
    })
}

pub(super) fn too_deep() -> String {
    format!("an expression may nest at most {MAX_DEPTH} deep")
}

/// The parser counts lines and characters from one.
fn offset_of(text: &str, (line, column): (isize, isize)) -> usize {
    let before = |count: isize| usize::try_from(count - 1).unwrap_or_default();
    let start: usize = text.split_inclusive('\n').take(before(line)).map(str::len).sum();
    text[start..].char_indices().nth(before(column)).map_or(text.len(), |(offset, _)| start + offset)
}

/// Drops the parser's list of every token that could have come next.
fn reworded(message: &str) -> String {
    if message.contains("Recursion limit") {
        return too_deep();
    }
    let message = message.trim_start_matches("Syntax error: ");
    let message = message.split_once(" expecting {").map_or(message, |(found, _)| found);
    let message = message.replace("mismatched input", "unexpected").replace("extraneous input", "unexpected");
    format!("syntax error: {}", message.replace("'<EOF>'", "end of expression").replace("<EOF>", "the end"))
}
