//! Kubernetes versions.

use std::str::FromStr;

use super::ParseError;

/// A semantic version. When parsing, the `v` is optional and `1.31` means 1.31.0. It is always displayed in full.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("v{}.{}.{}{suffix}", numbers[0], numbers[1], numbers[2])]
pub struct Version {
    numbers: [u32; 3],
    /// The pre-release and build parts, with their `-` or `+`.
    suffix: String,
}

impl Version {
    /// The major and minor numbers, which decide what a release can do.
    pub fn release(&self) -> (u32, u32) {
        (self.numbers[0], self.numbers[1])
    }

    /// The major, minor and patch numbers.
    pub fn numbers(&self) -> [u32; 3] {
        self.numbers
    }
}

impl FromStr for Version {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let bare = text.strip_prefix('v').unwrap_or(text);
        let (core, suffix) = bare.split_at(bare.find(['-', '+']).unwrap_or(bare.len()));
        let numbers: Option<Vec<u32>> = core.split('.').map(|number| number.parse().ok()).collect();
        let is_clean = suffix.len() != 1 && suffix.chars().all(|c| c.is_ascii_alphanumeric() || "-+._".contains(c));
        let numbers = match numbers.as_deref() {
            Some(&[major, minor]) if suffix.is_empty() => [major, minor, 0],
            Some(&[major, minor, patch]) if is_clean => [major, minor, patch],
            _ => return Err(ParseError(format!("{text:?} is not a version such as v1.34.3"))),
        };
        Ok(Self { numbers, suffix: suffix.to_owned() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_versions_are_accepted_and_displayed_in_full() {
        for (text, full) in [("1.31", "v1.31.0"), ("v1.37.0-rc.1", "v1.37.0-rc.1"), ("1.30.2+k0s.0", "v1.30.2+k0s.0")] {
            assert_eq!(text.parse::<Version>().unwrap().to_string(), full);
        }
        for text in ["", "v", "stable", "1", "1.2.3.4", "1.2.3-", "1.2.3-a b", "1.99999999999"] {
            assert!(text.parse::<Version>().is_err(), "{text}");
        }
    }
}
