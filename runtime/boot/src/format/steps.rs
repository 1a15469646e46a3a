//! Turns a plan's steps into the lines of one shell script. The user's commands are left unchanged.

use super::choices::OnError;
use super::syntax::Tracker;
use crate::jinja::{Reader, Text};
use crate::plan::{Plan, SENTINEL, Step, is_under, quote};

/// Defines `keelgen_step` and `keelgen_ready`, and an exit trap that writes the sentinel or the failure marker.
const PRELUDE: &str = include_str!("steps.sh");

const FAILURE: &str = "/run/cluster-api/bootstrap-failure";

/// A step that has been scanned for Jinja tags.
pub(super) struct Command {
    /// Empty for a line that only groups other commands, such as `(`.
    pub name: String,
    pub text: Text,
    pub is_required: bool,
}

impl Command {
    /// A command that a format adds, and that must succeed.
    pub fn required(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.into(), is_required: true }
    }

    pub fn read(step: &Step, reader: &mut Reader<'_>) -> Self {
        Self { name: step.name.clone(), text: reader.text(&step.command, &step.origin), is_required: step.is_required }
    }
}

/// The lines of the script: the format's `setup` commands, and then the plan's steps.
pub(super) fn lines(setup: Vec<Command>, plan: &Plan, on_error: OnError, reader: &mut Reader<'_>) -> Vec<Text> {
    let steps: Vec<_> = plan.steps.iter().map(|step| Command::read(step, reader)).collect();
    match on_error {
        OnError::Stop if plan.windows => guarded_batch(steps),
        OnError::Stop => guarded(setup.into_iter().chain(steps).collect()),
        OnError::Continue => {
            let has_directory = plan.files.iter().any(|file| is_under(&file.path, "/run/cluster-api"));
            let directory = (!has_directory).then(|| "mkdir -p /run/cluster-api".into());
            directory.into_iter().chain(setup.into_iter().map(|command| command.text)).chain(plain(steps)).collect()
        }
    }
}

/// The commands run in a subshell, so that a `trap`, `exec` or `exit` in them can't bypass the failure marker.
fn guarded(commands: Vec<Command>) -> Vec<Text> {
    let last_required = commands.iter().rposition(|command| command.is_required);
    let mut lines: Vec<Text> = vec![format!("{PRELUDE}(\nset -e").as_str().into()];
    if last_required.is_none() {
        lines.push("keelgen_ready".into());
    }
    let mut tracker = Tracker::default();
    for (position, mut command) in commands.into_iter().enumerate() {
        if command.name.is_empty() {
            lines.push(command.text);
            continue;
        }
        let source = command.text.to_string();
        if command.is_required || tracker.may_insert_before(&source) {
            lines.push(format!("keelgen_step {}", quote(&command.name)).as_str().into());
        }
        if command.is_required {
            tracker = Tracker::default();
            command.text.push_str(" || exit");
        } else {
            tracker.feed(&source);
        }
        lines.push(command.text);
        if Some(position) == last_required {
            lines.push("keelgen_ready".into());
        }
    }
    // The last command may have returned a failure that `set -e` ignores.
    lines.push("true\n) </dev/null\nexit".into());
    lines
}

/// cloudbase-init runs the lines as a batch file, and cmd.exe has no `set -e`, so a test follows each command.
fn guarded_batch(commands: Vec<Command>) -> Vec<Text> {
    let mut lines = Vec::new();
    for Command { name, text, .. } in commands {
        let test = format!("if %errorlevel% neq 0 (set step={name}& set code=%errorlevel%& goto keelgen_failed)");
        lines.extend([text, test.as_str().into()]);
    }
    // The redirections come first, because a digit just before `>` would be read as a file descriptor.
    let ending = format!(
        "echo success > {SENTINEL}\nexit /b\n:keelgen_failed\n\
         >{FAILURE} echo step=%step%\n>>{FAILURE} echo exit_code=%code%\nexit /b %code%"
    );
    lines.extend(ending.lines().map(Text::from));
    lines
}

/// Writes one command per line. Adjacent required commands are joined with `&&`, and the last one writes the sentinel.
fn plain(commands: Vec<Command>) -> Vec<Text> {
    let sentinel = format!("echo success > {SENTINEL}");
    let last_required = commands.iter().rposition(|command| command.is_required);
    let mut lines: Vec<Text> = Vec::new();
    let mut follows_required = false;
    for (position, mut command) in commands.into_iter().enumerate() {
        if Some(position) == last_required {
            command.text.push_str(&format!(" && {sentinel}"));
        }
        match lines.last_mut().filter(|_| follows_required && command.is_required) {
            Some(line) => {
                line.push_str(" && ");
                line.append(&command.text);
            }
            None => lines.push(command.text),
        }
        follows_required = command.is_required;
    }
    if last_required.is_none() {
        lines.push(sentinel.as_str().into());
    }
    lines
}

/// Joins `header` and `lines` into a script.
pub(super) fn script(header: &str, lines: &[Text]) -> String {
    lines.iter().fold(header.to_owned(), |script, line| script + &line.to_string() + "\n")
}
