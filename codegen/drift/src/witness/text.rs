//! Makes strings that match a pattern.

use regex_syntax::hir::{Class, Hir, HirKind};

/// The characters to prefer from a character class, simplest first.
const PREFERRED: &str = "a1b0A-._/:zZ9 *@+=,";

/// A parsed pattern. Go's regex syntax differs slightly from Rust's, so generated strings must still be validated.
pub(crate) struct Language(Hir);

impl Language {
    pub fn of(pattern: &str) -> Option<Self> {
        regex_syntax::parse(pattern).ok().map(Self)
    }

    /// Generates a match of about `length` characters. Each `variant` picks different branches and characters.
    pub fn sample(&self, length: usize, variant: usize) -> String {
        let shortest = Writer { text: String::new(), spare: 0, variant }.finish(&self.0);
        let spare = length.saturating_sub(shortest.chars().count());
        if spare == 0 { shortest } else { Writer { text: String::new(), spare, variant }.finish(&self.0) }
    }
}

struct Writer {
    text: String,
    /// How many more characters to write beyond the pattern's minimum.
    spare: usize,
    variant: usize,
}

impl Writer {
    fn finish(mut self, pattern: &Hir) -> String {
        self.write(pattern);
        // Pad to the length. The result still matches if the pattern is not anchored at the end.
        self.text + &"a".repeat(self.spare)
    }

    /// Picks one of `count` choices. Each pick consumes one digit of the variant, so different variants give different
    /// text.
    fn choose(&mut self, count: usize) -> usize {
        let choice = self.variant % count.max(1);
        self.variant /= count.max(1);
        choice
    }

    fn write(&mut self, pattern: &Hir) {
        if self.text.len() > super::values::MAX_LENGTH {
            return;
        }
        match pattern.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => self.text += &String::from_utf8_lossy(&literal.0),
            HirKind::Class(class) => {
                let members = members(class, if self.variant == 0 { 1 } else { usize::MAX });
                let choice = self.choose(members.len());
                self.text.extend(members.get(choice));
            }
            HirKind::Capture(capture) => self.write(&capture.sub),
            HirKind::Concat(parts) => {
                for part in parts {
                    self.write(part);
                }
            }
            HirKind::Alternation(branches) => {
                let choice = self.choose(branches.len());
                if let Some(branch) = branches.get(choice) {
                    self.write(branch);
                }
            }
            HirKind::Repetition(repeat) => {
                for _ in 0..repeat.min {
                    let before = (self.text.len(), self.variant);
                    self.write(&repeat.sub);
                    // The remaining repetitions would also write nothing, and there may be billions of them.
                    if (self.text.len(), self.variant) == before {
                        break;
                    }
                }
                let least = repeat.sub.properties().minimum_len().unwrap_or(1).max(1);
                for _ in repeat.min..repeat.max.unwrap_or(u32::MAX) {
                    let (before, Some(spare)) = (self.text.len(), self.spare.checked_sub(least)) else { break };
                    let wanted = std::mem::replace(&mut self.spare, spare);
                    self.write(&repeat.sub);
                    self.spare = wanted.saturating_sub(self.text.len() - before);
                    if self.text.len() == before {
                        break;
                    }
                }
            }
        }
    }
}

fn members(class: &Class, limit: usize) -> Vec<char> {
    let ranges: Vec<_> = match class {
        Class::Unicode(class) => class.ranges().iter().take(16).map(|range| range.start()..=range.end()).collect(),
        Class::Bytes(class) => class.ranges().iter().map(|range| range.start().into()..=range.end().into()).collect(),
    };
    let preferred = PREFERRED.chars().filter(|it| ranges.iter().any(|range| range.contains(it)));
    let others = ranges.iter().flat_map(|range| range.clone().take(26)).filter(|it| !PREFERRED.contains(*it));
    // Go's `\d` and `\w` are ASCII, and Rust's are not.
    let has_ascii = ranges.iter().any(|range| range.start().is_ascii());
    preferred.chain(others.filter(|it| it.is_ascii() || !has_ascii)).take(limit).collect()
}

#[cfg(test)]
mod tests {
    use keelgen_support::pattern::Pattern;

    use super::Language;

    #[test]
    fn samples_match_and_have_the_length() {
        for pattern in [r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?$", r"^v\d+(\.\d+){2}$", r"^(https?://|/)\S+$", "^ab"] {
            let (language, check) = (Language::of(pattern).unwrap(), Pattern::parse(pattern).unwrap());
            for (length, variant) in [(20, 0), (64, 1), (30, 77)] {
                let text = language.sample(length, variant);
                assert!(check.is_match(&text) && text.len() == length, "{pattern}: {text}");
            }
        }
    }
}
