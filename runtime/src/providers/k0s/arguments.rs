//! The user's `args`, which are shell text.

use keelgen_boot::{Origin, Problems};

use super::words::{literal, requoted, split};

pub(super) const KUBELET_FLAG: &str = "--kubelet-extra-args";

#[derive(Default)]
pub(super) struct Arguments {
    /// The words for `k0s install`, less those for the kubelet.
    pub words: Vec<String>,
    /// The kubelet's arguments, to go between double quotes. k0s would keep only the last of several lists.
    pub kubelet: Vec<String>,
    pub is_single: bool,
    pub enables_worker: bool,
}

impl Arguments {
    pub fn read(entries: &[String], origin: &Origin, problems: &mut Problems) -> Self {
        let mut arguments = Self::default();
        let mut awaiting = None;
        for (index, entry) in entries.iter().enumerate() {
            let words = problems.accept(&origin.index(index), split(entry)).unwrap_or_default();
            // In an entry that is the kubelet's from its start, a value with no quotes takes the rest.
            let mut takes_rest = false;
            for (position, word) in words.into_iter().enumerate() {
                let attached = word.strip_prefix(KUBELET_FLAG).and_then(|rest| rest.strip_prefix('='));
                if word == KUBELET_FLAG {
                    awaiting = Some((index, position));
                } else if let Some(value) = attached.or(awaiting.is_some().then_some(word)) {
                    let leads = position == 0 || awaiting == Some((index, 0));
                    takes_rest = leads && !value.starts_with(['\'', '"']);
                    arguments.kubelet.push(requoted(value));
                    awaiting = None;
                } else if takes_rest {
                    arguments.kubelet.push(requoted(word));
                } else if requoted(word).starts_with(KUBELET_FLAG) {
                    problems.error(&origin.index(index), format!("write {KUBELET_FLAG}=\"VALUE\", with a bare flag"));
                } else {
                    arguments.words.push(word.to_owned());
                }
            }
        }
        if let Some((index, _)) = awaiting {
            problems.error(&origin.index(index), format!("{KUBELET_FLAG} needs a value"));
        }
        arguments.kubelet.retain(|value| !value.is_empty());
        arguments.is_single = arguments.is_on("--single");
        arguments.enables_worker = arguments.is_single || arguments.is_on("--enable-worker");
        arguments
    }

    /// The last value of `flag`, as it was written.
    pub fn value(&self, flag: &str) -> Option<&str> {
        (0..self.words.len()).rev().find_map(|index| match self.words[index].strip_prefix(flag)? {
            "" => self.words.get(index + 1).map(String::as_str),
            rest => rest.strip_prefix('='),
        })
    }

    fn is_on(&self, flag: &str) -> bool {
        let setting = |word: &String| match literal(word)?.strip_prefix(flag)? {
            "" => Some(true),
            rest => Some(matches!(rest.strip_prefix('=')?, "1" | "t" | "T" | "true" | "True" | "TRUE")),
        };
        self.words.iter().rev().find_map(setting) == Some(true)
    }

    /// The k0s config that they name, as it was written.
    pub fn config(&self) -> Option<&str> {
        self.value("--config").or(self.value("-c"))
    }
}
