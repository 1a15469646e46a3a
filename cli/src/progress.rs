//! Shows the progress of a long run. A terminal gets one line that is redrawn, and a log gets an occasional line.

use std::io::{Write, stderr};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How often [`tick`] should be called.
pub(crate) const INTERVAL: Duration = Duration::from_millis(250);
const QUIET_ON_TERMINAL: Duration = Duration::from_secs(1);
const QUIET_IN_LOG: Duration = Duration::from_secs(30);

static LINE: Mutex<Line> = Mutex::new(Line { doing: String::new(), is_drawn: false, logged_at: Duration::ZERO });

pub(crate) struct Line {
    doing: String,
    is_drawn: bool,
    logged_at: Duration,
}

/// Sets the progress message. No progress is shown until one is set.
pub(crate) fn doing(what: impl Into<String>) {
    line().doing = what.into();
}

/// Clears the progress line, and hides it until the returned guard is dropped.
pub(crate) fn pause() -> MutexGuard<'static, Line> {
    let mut line = line();
    if std::mem::take(&mut line.is_drawn) {
        _ = write!(stderr(), "\r\x1b[K");
    }
    line
}

/// Shows progress, if the run has taken long enough for that.
pub(crate) fn tick(elapsed: Duration, can_redraw: bool) {
    let mut line = line();
    if let Some(text) = line.next(elapsed, can_redraw) {
        _ = write!(stderr(), "{text}");
    }
}

fn line() -> MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Line {
    fn next(&mut self, elapsed: Duration, can_redraw: bool) -> Option<String> {
        let text = (!self.doing.is_empty()).then(|| format!("{} ({} s)", self.doing, elapsed.as_secs()))?;
        if can_redraw && elapsed >= QUIET_ON_TERMINAL {
            self.is_drawn = true;
            Some(format!("\r{text}\x1b[K"))
        } else if elapsed >= self.logged_at + QUIET_IN_LOG {
            self.logged_at = elapsed;
            Some(text + "\n")
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(doing: &str, can_redraw: bool) -> [Option<String>; 5] {
        let mut line = Line { doing: doing.to_owned(), is_drawn: false, logged_at: Duration::ZERO };
        [0, 1, 30, 31, 60].map(|seconds| line.next(Duration::from_secs(seconds), can_redraw))
    }

    #[test]
    fn progress_is_hidden_for_short_runs_and_infrequent_in_logs() {
        assert_eq!(shown("work", true)[..2], [None, Some("\rwork (1 s)\x1b[K".to_owned())]);
        assert_eq!(shown("work", false).map(Option::unwrap_or_default), ["", "", "work (30 s)\n", "", "work (60 s)\n"]);
        assert_eq!(shown("", true), [const { None }; 5]);
    }
}
