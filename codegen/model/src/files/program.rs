//! Runs another program, such as git.

use std::io::Read;
use std::process::{Command, Stdio};

use keelgen_support::document::{Diagnostic, MAX_FILE_BYTES, too_large};

/// Returns what the command prints. It fails if the command does, or prints more than the largest file that is read.
pub fn output(command: &mut Command) -> Result<Vec<u8>, Diagnostic> {
    let program = command.get_program().display().to_string();
    let broken = |error| Diagnostic::error(format!("can't run {program}: {error}"));
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(broken)?;
    let mut answer = Vec::new();
    if let Some(stdout) = child.stdout.take() {
        stdout.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut answer).map_err(broken)?;
    }
    let ended = child.wait_with_output().map_err(broken)?;
    let stderr = String::from_utf8_lossy(&ended.stderr);
    // If a filter fails, git prints an error but still exits successfully with the unfiltered content.
    let has_failed = !ended.status.success() || stderr.lines().any(|line| line.starts_with("error:"));
    if answer.len() > MAX_FILE_BYTES {
        Err(too_large("it"))
    } else if has_failed {
        Err(Diagnostic::error(format!("{program} failed: {}", stderr.trim())))
    } else {
        Ok(answer)
    }
}
