//! Limits the number of searches in one schema, message or enum, because each takes longer in a larger one.

use std::cell::Cell;

use crate::Witness;

const MAX_SEARCHES: usize = 200;

/// Counts the searches that have been made.
#[derive(Default)]
pub(crate) struct Searches(Cell<usize>);

impl Searches {
    /// Runs `search`, unless the limit has been reached.
    pub fn run(&self, search: impl FnOnce() -> Option<Witness>) -> Option<Witness> {
        if self.0.replace(self.0.get() + 1) < MAX_SEARCHES { search() } else { None }
    }
}
