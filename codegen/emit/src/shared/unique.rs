//! Names for private functions and statics, which no user sees.

use std::collections::HashMap;

use crate::words::snake_case;

/// Hands out names in snake case, each once.
#[derive(Default)]
pub(crate) struct Names(HashMap<String, usize>);

impl Names {
    /// Returns an unused name. `ending` must be a word, so that no name can collide with a numbered one.
    pub fn fresh(&mut self, about: &str, ending: &str) -> String {
        let name = snake_case(&format!("{about} {ending}"));
        let count = self.0.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 { name } else { format!("{name}_{count}") }
    }
}
