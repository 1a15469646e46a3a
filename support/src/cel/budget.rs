//! The cost limits on CEL rules for one request.

use std::cell::Cell;

use super::{Error, Result};

/// How many bytes can be compared or scanned in one step of work.
const BYTES_PER_STEP: usize = 32;
/// How many steps of work it costs to keep one more value in memory.
const STEPS_PER_VALUE: usize = 8;

/// The remaining budget for the CEL rules of one request.
///
/// *Cost* follows the API server's accounting, and never exceeds it: each loop iteration is charged for the cheapest
/// path through its body, and functions are charged for the size of their arguments. *Work* covers operations that are
/// almost free on the server, such as comparing large objects or joining lists. Only a runaway rule reaches its limits.
#[derive(Debug)]
pub struct Budget {
    cost: Meter,
    work: Meter,
}

impl Budget {
    /// The budget of a new request.
    #[inline]
    pub const fn new() -> Self {
        Self { cost: Meter::new(1_000_000, 10_000_000), work: Meter::new(20_000_000, 100_000_000) }
    }

    /// The budget of one protovalidate rule. protovalidate has no limit, so this only stops a runaway rule.
    #[inline]
    pub const fn generous() -> Self {
        Self { cost: Meter::new(100_000_000, usize::MAX), work: Meter::new(100_000_000, usize::MAX) }
    }

    /// Resets the per-rule limits before the next rule or message expression.
    #[inline]
    pub fn begin_rule(&self) {
        self.cost.rule.set(0);
        self.work.rule.set(0);
    }

    #[inline]
    pub(super) fn charge(&self, cost: usize) -> Result<()> {
        self.cost.spend(cost)
    }

    /// Charges for a function call. The first unit is left out, as the enclosing loop's cost already includes it.
    #[inline]
    pub(super) fn charge_call(&self, cost: usize) -> Result<()> {
        self.charge(cost.saturating_sub(1))
    }

    /// Charges for a call that reads `text` once.
    pub(super) fn charge_text(&self, text: &str) -> Result<()> {
        self.charge_call(text_cost(text))
    }

    #[inline]
    pub(super) fn step(&self, steps: usize) -> Result<()> {
        self.work.spend(steps)
    }

    #[inline]
    pub(super) fn scan(&self, bytes: usize) -> Result<()> {
        self.step(bytes / BYTES_PER_STEP)
    }

    /// Charges for a string that is about to be allocated.
    pub(super) fn allocate_text(&self, bytes: usize) -> Result<()> {
        self.step(bytes / 2)
    }

    /// Charges for values that are about to be stored in a list or map.
    pub(super) fn allocate(&self, values: usize) -> Result<()> {
        self.step(values.saturating_mul(STEPS_PER_VALUE))
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new()
    }
}

/// The API server's cost for reading a string: one unit for every ten characters.
#[inline]
pub(super) fn text_cost(text: &str) -> usize {
    if text.len() <= 10 { usize::from(!text.is_empty()) } else { count_characters(text).div_ceil(10) }
}

/// The number of code points. Inlined, it would add a long loop to each check of a length.
#[inline(never)]
pub(crate) fn count_characters(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().count() }
}

#[derive(Debug)]
struct Meter {
    rule: Cell<usize>,
    request: Cell<usize>,
    rule_limit: usize,
    request_limit: usize,
}

impl Meter {
    #[inline]
    const fn new(rule_limit: usize, request_limit: usize) -> Self {
        Self { rule: Cell::new(0), request: Cell::new(0), rule_limit, request_limit }
    }

    #[inline]
    fn spend(&self, amount: usize) -> Result<()> {
        self.rule.set(self.rule.get().saturating_add(amount));
        self.request.set(self.request.get().saturating_add(amount));
        if self.request.get() > self.request_limit {
            Err(Error::REQUEST_COST)
        } else if self.rule.get() > self.rule_limit {
            Err(Error::RULE_COST)
        } else {
            Ok(())
        }
    }
}
