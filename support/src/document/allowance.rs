//! Bounds the memory that the values of a text take. Small objects take about 65 times the bytes of their text.

/// How many keys and values a file may have, or a piece of a stream.
const MAX_VALUES: usize = 10_000_000;
/// An object's table takes as much memory as this many values, and a document's origin takes less.
pub(super) const OBJECT_COST: usize = 8;

/// What has been built from a text so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Allowance {
    values: usize,
    /// What YAML aliases have expanded to.
    pub aliased_bytes: usize,
}

impl Allowance {
    /// Counts values that are about to be built. It fails with a message once they pass the limit.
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
