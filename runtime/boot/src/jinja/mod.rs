//! Tells the Jinja that users mean from text that only looks like it.
//!
//! cloud-init runs Jinja over the whole of its input before it reads any YAML, and discards all of it on a syntax
//! error. So every string is split into literal text and live tags, and only the tags are left for Jinja to see.

mod instance;
mod scan;
mod text;

use std::collections::BTreeSet;

pub use instance::InstanceData;
pub(crate) use text::{Piece, Text};

use crate::{Origin, Problems};

/// Whether a string gets its final value only on the node.
pub fn has_tags(source: &str) -> bool {
    scan::scan(source, None).text.tags().next().is_some()
}

/// The live `{{ }}` tags of a string, each once.
pub fn expressions(source: &str) -> Vec<String> {
    let text = scan::scan(source, None).text;
    let tags: BTreeSet<_> = text.tags().filter(|tag| tag.starts_with("{{")).collect();
    tags.into_iter().map(str::to_owned).collect()
}

/// Reads a plan's strings for one format.
pub(crate) struct Reader<'a> {
    pub data: Option<&'a InstanceData>,
    /// What reads the data on the node, if that has no Jinja. A tag that `data` does not resolve is then an error.
    pub without_jinja: Option<&'static str>,
    pub problems: &'a mut Problems,
}

impl Reader<'_> {
    pub fn text(&mut self, source: &str, origin: &Origin) -> Text {
        let scan::Scan { text, doubts } = scan::scan(source, self.data);
        let show = |tag: &str| if origin.secret { "text in the Secret".to_owned() } else { format!("`{tag}`") };
        for (tag, doubt) in doubts {
            self.problems.warn(origin, format!("{} {doubt}", show(&tag)));
        }
        let Some(tag) = text.tags().next().map(show) else { return text };
        match (self.data, self.without_jinja) {
            (None, None) => return text,
            (Some(data), _) => match data.render(&text) {
                Ok(resolved) => return resolved.as_str().into(),
                Err(cause) => {
                    self.problems.error(origin, format!("--instance-data does not resolve {tag}: {cause}"));
                }
            },
            (None, Some(consumer)) => {
                let advice = "or if it is meant as text, put it between `{% raw %}` and `{% endraw %}`";
                let message = format!("{consumer} has no Jinja; resolve {tag} with --instance-data, {advice}");
                self.problems.error(origin, message);
            }
        }
        source.into()
    }

    /// For the formats that leave no live tag.
    pub fn string(&mut self, source: &str, origin: &Origin) -> String {
        self.text(source, origin).to_string()
    }

    pub fn strings(&mut self, sources: &[String], origin: &Origin) -> Vec<String> {
        sources.iter().map(|source| self.string(source, origin)).collect()
    }
}
