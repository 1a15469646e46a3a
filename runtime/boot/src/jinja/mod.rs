//! Separates the Jinja that is meant for cloud-init from text that only looks like Jinja.
//!
//! cloud-init evaluates its whole input as Jinja before it parses the YAML, and discards the input on a syntax error.
//! So every string is split into literal text and the tags to evaluate, and the literal text is escaped.

mod instance;
mod scan;
mod text;

use std::collections::BTreeSet;

pub use instance::InstanceData;
pub(crate) use text::{Piece, Text};

use crate::{Origin, Problems};

/// Whether a string has Jinja tags, so that its value is known only on the node.
pub fn has_tags(source: &str) -> bool {
    scan::scan(source, None).text.tags().next().is_some()
}

/// The distinct `{{ }}` expressions in a string that cloud-init will evaluate.
pub fn expressions(source: &str) -> Vec<String> {
    let text = scan::scan(source, None).text;
    let tags: BTreeSet<_> = text.tags().filter(|tag| tag.starts_with("{{")).collect();
    tags.into_iter().map(str::to_owned).collect()
}

/// Scans a plan's strings for Jinja, and evaluates it if instance data was given.
pub(crate) struct Reader<'a> {
    pub data: Option<&'a InstanceData>,
    /// The name of the format, if it can't evaluate Jinja. A tag that `data` does not resolve is then an error.
    pub without_jinja: Option<&'static str>,
    pub problems: &'a mut Problems,
}

impl Reader<'_> {
    pub fn text(&mut self, source: &str, origin: &Origin) -> Text {
        let scan::Scan { text, warnings } = scan::scan(source, self.data);
        let show = |tag: &str| if origin.secret { "text in the Secret".to_owned() } else { format!("`{tag}`") };
        for (tag, warning) in warnings {
            self.problems.warn(origin, format!("{} {warning}", show(&tag)));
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

    /// Like `text`, for the formats that can't leave a tag to be evaluated on the node.
    pub fn string(&mut self, source: &str, origin: &Origin) -> String {
        self.text(source, origin).to_string()
    }

    pub fn strings(&mut self, sources: &[String], origin: &Origin) -> Vec<String> {
        sources.iter().map(|source| self.string(source, origin)).collect()
    }
}
