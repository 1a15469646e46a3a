//! Checks a claim in every case, by running it once for each combination of the choices that it makes.

use std::cmp::Ordering;
use std::collections::HashMap;

use keelgen_model::Bound;

/// The claim is given up after this many cases.
const MAX_CASES: usize = 2_000;

/// The choices of one run. Each name stands for one unknown, so asking again gives the same answer.
#[derive(Default)]
pub(super) struct Case {
    /// The option taken and the number of options, for each choice in order. A run starts with those of an earlier run.
    choices: Vec<(usize, usize)>,
    made: usize,
    named: HashMap<String, usize>,
    texts: HashMap<String, String>,
    ranges: HashMap<String, Range>,
}

/// Whether `holds` returns true whatever it is told. It must make the same choices when it gets the same answers.
pub(super) fn in_every_case(mut holds: impl FnMut(&mut Case) -> bool) -> bool {
    let mut choices = Vec::new();
    for _ in 0..MAX_CASES {
        let mut case = Case { choices, ..Case::default() };
        if !holds(&mut case) {
            return false;
        }
        choices = case.choices;
        while choices.pop_if(|(taken, count)| *taken + 1 == *count).is_some() {}
        let Some((taken, _)) = choices.last_mut() else { return true };
        *taken += 1;
    }
    false
}

/// What is known about a number.
#[derive(Clone, Copy, Default)]
pub(super) struct Range {
    pub low: Option<Bound>,
    pub high: Option<Bound>,
    pub is_whole: bool,
}

impl Range {
    /// The part of the range that is less than, equal to or greater than `value`.
    fn part(self, order: Ordering, value: f64) -> Self {
        let bound = Some(Bound { value, exclusive: order.is_ne() });
        self.within([bound.filter(|_| order.is_ge()), bound.filter(|_| order.is_le())])
    }

    pub fn within(self, [low, high]: [Option<Bound>; 2]) -> Self {
        let tighter = |sign: f64, bounds: [Option<Bound>; 2]| {
            let key = |bound: &Bound| (sign * bound.value, bound.exclusive);
            bounds.into_iter().flatten().reduce(|one, other| if key(&other) > key(&one) { other } else { one })
        };
        Self { low: tighter(1.0, [self.low, low]), high: tighter(-1.0, [self.high, high]), ..self }
    }

    fn is_empty(self) -> bool {
        let (Some(low), Some(high)) = (self.low, self.high) else { return false };
        if self.is_whole {
            let least = if low.exclusive { low.value.floor() + 1.0 } else { low.value.ceil() };
            return least > high.value || (least == high.value && high.exclusive);
        }
        low.value > high.value || (low.value == high.value && (low.exclusive || high.exclusive))
    }
}

impl Case {
    fn pick(&mut self, count: usize) -> usize {
        if self.made == self.choices.len() {
            self.choices.push((0, count.max(1)));
        }
        self.made += 1;
        self.choices[self.made - 1].0
    }

    /// One of `count` options for the unknown `name`.
    pub fn choose(&mut self, name: String, count: usize) -> usize {
        if let Some(&taken) = self.named.get(&name) {
            return taken;
        }
        let taken = self.pick(count);
        self.named.insert(name, taken);
        taken
    }

    pub fn flag(&mut self, name: String) -> bool {
        self.choose(name, 2) == 1
    }

    /// Whether the flag has been chosen, and is set.
    pub fn is_set(&self, name: &str) -> bool {
        self.named.get(name) == Some(&1)
    }

    /// Whether the string `name` is `text`. It can equal only one text.
    pub fn is_text(&mut self, name: &str, text: &str) -> bool {
        if let Some(known) = self.texts.get(name) {
            return known == text;
        }
        let is_equal = self.flag(format!("{name} is {text:?}"));
        if is_equal {
            self.texts.insert(name.to_owned(), text.to_owned());
        }
        is_equal
    }

    /// Records the range of the number `name`, unless it has one already.
    pub fn limit(&mut self, name: &str, range: Range) {
        self.ranges.entry(name.to_owned()).or_insert(range);
    }

    /// How the number `name` compares to `value`, in agreement with earlier comparisons.
    pub fn compare(&mut self, name: &str, value: f64) -> Ordering {
        let range = self.ranges.get(name).copied().unwrap_or_default();
        let mut orders = vec![Ordering::Less, Ordering::Equal, Ordering::Greater];
        orders.retain(|order| !range.part(*order, value).is_empty());
        // If the range is empty, no document has this value, and any answer will do.
        let order = orders.get(self.pick(orders.len())).copied().unwrap_or(Ordering::Equal);
        self.ranges.insert(name.to_owned(), range.part(order, value));
        order
    }
}
