//! Helpers that run a program and collect its output.

use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::thread;

use anyhow::{Context as _, Result, anyhow, ensure};

pub trait Run {
    /// Runs with `input` on standard input. A non-zero exit status is not an error.
    fn feed(&mut self, input: &[u8]) -> Result<Output>;

    /// Standard output, if the program succeeds.
    fn bytes(&mut self, input: &[u8]) -> Result<Vec<u8>>;

    /// Checks that the program exits with `status`, and that its output contains all of `messages`.
    fn exits_with(&mut self, status: i32, messages: &[&str]) -> Result<()> {
        let output = self.feed(b"")?;
        let log = said(&output);
        let is_expected = output.status.code() == Some(status) && messages.iter().all(|message| log.contains(message));
        ensure!(is_expected, "expected status {status} and {messages:?}, but got {}:\n{log}", output.status);
        Ok(())
    }

    fn text(&mut self) -> Result<String> {
        Ok(String::from_utf8(self.bytes(b"")?)?)
    }
}

impl Run for Command {
    fn feed(&mut self, input: &[u8]) -> Result<Output> {
        let child = self.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = child.map_err(|error| anyhow!("cannot run {}: {error}", self.get_program().display()))?;
        let mut stdin = child.stdin.take().context("no standard input")?;
        thread::scope(|scope| {
            // A program may exit without reading its input.
            scope.spawn(move || stdin.write_all(input).ok());
            Ok(child.wait_with_output()?)
        })
    }

    fn bytes(&mut self, input: &[u8]) -> Result<Vec<u8>> {
        let output = self.feed(input)?;
        ensure!(output.status.success(), "{self:?} ended with {}\n{}", output.status, said(&output));
        Ok(output.stdout)
    }
}

/// A program's standard output followed by its standard error.
pub fn said(output: &Output) -> String {
    String::from_utf8_lossy(&[output.stdout.as_slice(), &output.stderr].concat()).into_owned()
}
