//! Limits the memory used by parsed values. Small objects take about 65 times as many bytes as their text.

/// The maximum number of keys and values in a file, or in one piece of a stream.
const MAX_VALUES: usize = 10_000_000;
/// An object takes as much memory as this many values. A document's origin takes less, and is counted the same.
pub(super) const OBJECT_COST: usize = 8;

/// Counts what has been built from a text so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Allowance {
    values: usize,
    /// The number of bytes that YAML aliases have expanded to.
    pub aliased_bytes: usize,
}

impl Allowance {
    /// Counts values that are about to be built. Returns an error message if the total exceeds the limit.
    pub fn spend(&mut self, values: usize) -> Result<(), String> {
        self.values += values;
        if self.is_spent() {
            return Err(format!(
                "there are more keys and values than the limit of {MAX_VALUES}, in which an object counts as {OBJECT_COST}"
            ));
        }
        Ok(())
    }

    pub fn is_spent(&self) -> bool {
        self.values > MAX_VALUES
    }
}
