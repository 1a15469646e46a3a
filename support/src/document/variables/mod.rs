//! clusterctl's `${VARIABLE}` placeholders, which are replaced in the text before it is parsed.

mod operation;
mod shell;
mod template;
#[cfg(test)]
mod tests;
mod wildcard;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;
pub(super) use template::Template;

use super::{Diagnostic, Source};
use crate::path::Path;

/// The maximum nesting depth of placeholders.
const MAX_NESTING: usize = 16;

/// The values of variables.
#[derive(Clone, Default)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    /// Sets a variable, replacing any earlier value.
    pub fn set(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.0.insert(name.into(), value.into());
    }

    /// Sets the variables of a YAML map, or of `NAME=value` lines, which are read as a shell reads them.
    pub fn load(&mut self, source: &Arc<Source>) -> Result<(), Diagnostic> {
        // Any of the values may be a password, so no error shows one.
        if shell::is_script(source.text()) {
            shell::load(source, &mut self.0).map_err(Diagnostic::without_excerpt)
        } else {
            self.load_yaml(source).map_err(|error| error.without_quotation().without_excerpt())
        }
    }

    fn load_yaml(&mut self, source: &Arc<Source>) -> Result<(), Diagnostic> {
        for document in source.documents() {
            let document = document?;
            if !document.value.is_object() {
                let place = document.origin.locate(&Default::default());
                return Err(Diagnostic::error("expected a YAML map, or NAME=value lines").at(place));
            }
            for (key, value) in document.value.as_object().into_iter().flatten() {
                let [written_key, written] = document.origin.source_text(&Path::default().field(key));
                let name =
                    if matches!(key.as_str(), "true" | "false") { written_key.trim_matches(['"', '\'']) } else { key };
                match value {
                    Value::String(text) => self.set(name, text),
                    // Lists and maps are substituted as JSON, which is also valid YAML.
                    Value::Array(_) | Value::Object(_) => self.set(name, value.to_string()),
                    Value::Null if !written.eq_ignore_ascii_case("null") => self.set(name, ""),
                    // Use the source text, so that `1.30` does not become 1.3.
                    _ => self.set(name, written),
                }
            }
        }
        Ok(())
    }

    /// Replaces every placeholder in the source. If variables have no value, one error lists them all.
    pub fn substitute(&self, source: &Arc<Source>) -> Result<Arc<Source>, Diagnostic> {
        // The text is not parsed yet, so the line may belong to a Secret and has to be hidden.
        template::fill(source, &self.0).map_err(Diagnostic::without_excerpt)
    }
}

/// Shows only the names, because the values may be secret.
impl fmt::Debug for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

/// Splits `text` into a leading variable name, which may be empty, and the rest.
fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len()))
}

fn too_deep() -> String {
    format!("placeholders are nested deeper than the limit of {MAX_NESTING}")
}
