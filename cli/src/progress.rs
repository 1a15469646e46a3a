//! Shows what a long run is doing, if standard error is a terminal.

use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A short run shows no spinner, which would get mixed up with the output of the next command in a pipeline.
const DELAY: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(100);

static SPINNER: OnceLock<ProgressBar> = OnceLock::new();

/// Sets the text beside the spinner. The first call starts the spinner.
pub(crate) fn doing(what: impl Into<String>) {
    SPINNER.get_or_init(start).set_message(what.into());
}

fn start() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
    let spinner = ProgressBar::hidden().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    let shown = spinner.clone();
    _ = thread::Builder::new().spawn(move || {
        thread::sleep(DELAY);
        shown.set_draw_target(ProgressDrawTarget::stderr());
        shown.enable_steady_tick(INTERVAL);
    });
    spinner
}

/// Hides the spinner while `write` runs.
pub(crate) fn suspend<T>(write: impl FnOnce() -> T) -> T {
    match SPINNER.get() {
        Some(spinner) => spinner.suspend(write),
        None => write(),
    }
}

/// Removes the spinner for good.
pub(crate) fn finish() {
    if let Some(spinner) = SPINNER.get() {
        spinner.finish_and_clear();
    }
}
