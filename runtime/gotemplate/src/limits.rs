//! Bounds on memory, depth and work. They count rather than time, so a template fails alike on every machine.

use std::cell::Cell;

use crate::error::{Result, fail};
use crate::value::Value;

pub(crate) const MAX_DEPTH: usize = 250;
pub(crate) const MAX_ITEMS: usize = 100_000;
const MAX_BYTES: usize = 1 << 20;
const MAX_WORK: usize = 10_000_000;

pub(crate) fn check_bytes(count: usize) -> Result<()> {
    if count > MAX_BYTES { fail("the text exceeds keelgen's limit of 1 MiB") } else { Ok(()) }
}

/// The work done so far. One unit is about that of copying one item or 16 bytes.
#[derive(Default)]
pub(crate) struct Budget(Cell<usize>);

impl Budget {
    pub(crate) fn charge(&self, work: usize) -> Result<()> {
        self.0.set(self.0.get().saturating_add(work));
        if self.0.get() > MAX_WORK { fail("the template exceeds keelgen's limit on work") } else { Ok(()) }
    }

    /// Charges for a function's argument or result, refuses it if it is too large, and returns its bytes of text.
    pub(crate) fn admit(&self, value: &Value) -> Result<usize> {
        let mut size = Size::default();
        size.add(value, 0)?;
        self.charge(size.items + size.bytes / 16).map(|()| size.bytes)
    }
}

/// Shared parts count each time that they occur, as they do when they are printed.
#[derive(Default)]
struct Size {
    items: usize,
    bytes: usize,
}

impl Size {
    fn add(&mut self, value: &Value, depth: usize) -> Result<()> {
        self.items += usize::from(depth > 0);
        if self.items > MAX_ITEMS || depth > MAX_DEPTH {
            return fail("a value exceeds keelgen's limit of 100,000 items or 250 levels");
        }
        match value {
            Value::String(text) => self.bytes += text.len(),
            Value::Version(version) => self.bytes += version.original.len(),
            Value::List(items) => items.iter().try_for_each(|item| self.add(item, depth + 1))?,
            Value::Map(map) => map.iter().try_for_each(|(key, item)| {
                self.bytes += key.len();
                self.add(item, depth + 1)
            })?,
            _ => {}
        }
        check_bytes(self.bytes)
    }
}
