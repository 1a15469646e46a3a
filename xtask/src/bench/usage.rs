//! Measures the time and memory that a process uses.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

use crate::process::Run;

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Usage {
    /// Wall-clock time in seconds.
    pub wall: f64,
    /// User and system time in seconds, including child processes.
    pub cpu: f64,
    /// Peak memory.
    pub bytes: f64,
    /// How many of the measured processes did not exit with 0.
    pub failures: usize,
}

impl Usage {
    /// The combined usage of two processes that run one after the other.
    pub fn then(self, next: Self) -> Self {
        Self {
            wall: self.wall + next.wall,
            cpu: self.cpu + next.cpu,
            bytes: self.bytes.max(next.bytes),
            failures: self.failures + next.failures,
        }
    }
}

/// Measures a command, discarding its output. It must exit with one of `exit_codes`, so that a failure can't look like
/// a fast run.
pub fn of(command: &mut Command, exit_codes: &[i32]) -> Result<Usage> {
    // A process starts with its parent's peak memory, so a new and small xtask is its parent.
    let mut parent = Command::new(std::env::current_exe()?);
    parent.args(["measure", "--"]).arg(command.get_program()).args(command.get_args());
    parent.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    parent.current_dir(command.get_current_dir().unwrap_or(Path::new(".")));
    let (usage, exit_code): (Usage, Option<i32>) = serde_json::from_str(&parent.text()?)?;
    ensure!(exit_code.is_some_and(|code| exit_codes.contains(&code)), "{command:?} ended with {exit_code:?}");
    Ok(usage)
}

/// Runs a program for [`of`], and prints its usage and its exit code.
pub fn measure(program: &OsStr, arguments: &[OsString]) -> Result<()> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    let ended = command.spawn().and_then(|child| child.wait4()).with_context(|| format!("can't run {command:?}"))?;
    let wall = start.elapsed().as_secs_f64();
    let (cpu, bytes) = ((ended.rusage.utime + ended.rusage.stime).as_secs_f64(), ended.rusage.maxrss as f64);
    let usage = Usage { wall, cpu, bytes, failures: usize::from(!ended.status.success()) };
    println!("{}", serde_json::to_string(&(usage, ended.status.code()))?);
    Ok(())
}

/// Runs the contenders in turn `rounds` times, and keeps each one's fastest round, because noise only adds time.
pub fn best_of<const N: usize>(rounds: usize, mut round: impl FnMut() -> Result<[Usage; N]>) -> Result<[Usage; N]> {
    let mut best = round()?;
    for _ in 1..rounds {
        for (best, usage) in best.iter_mut().zip(round()?).filter(|(best, usage)| usage.wall < best.wall) {
            *best = usage;
        }
    }
    Ok(best)
}
