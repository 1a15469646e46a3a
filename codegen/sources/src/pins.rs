//! keelgen-sources.lock, which records what was fetched for each source.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use keelgen_emit::{Config, Upstream, parse_toml};
use keelgen_model::paths::clean;
use keelgen_support::document::{Diagnostic, Source};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const FORMAT_VERSION: u32 = 1;
const HEADER: &str = "# Written by `keelgen update`. Commit this file, and do not edit it.\n";

/// The contents of the lock file.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Pins {
    version: u32,
    #[serde(default, rename = "source")]
    pub(crate) sources: BTreeMap<String, Pin>,
}

/// What was last fetched for one source.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Pin {
    /// The repository, the URL or the chart.
    pub(crate) from: String,
    /// The ref in keelgen.toml at that time.
    #[serde(rename = "ref")]
    pub reference: String,
    /// The commit, or `sha256:` and the checksum of the download or of the chart's CRDs.
    pub revision: String,
    /// Whether the ref is a branch, which is expected to move.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub branch: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) paths: Vec<String>,
    #[serde(default, skip_serializing_if = "toml::Table::is_empty")]
    pub(crate) values: toml::Table,
    pub(crate) into: PathBuf,
    /// The checksum of each file that keelgen wrote, by its path within `into`.
    pub(crate) files: BTreeMap<String, String>,
}

impl Pins {
    /// The name of the file, which is beside keelgen.toml.
    pub const FILE_NAME: &str = "keelgen-sources.lock";

    /// Parses the file.
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let pins: Self = parse_toml(source)?;
        if pins.version != FORMAT_VERSION {
            let message = format!("{} has version {}, which this keelgen can't read", source.name(), pins.version);
            return Err(Diagnostic::error(message).help("upgrade keelgen"));
        }
        Ok(pins)
    }

    /// Removes and returns the pin of a source.
    pub fn take(&mut self, name: &str) -> Option<Pin> {
        self.sources.remove(name)
    }

    pub(crate) fn read(config: &Config) -> Result<Self, Diagnostic> {
        let path = config.resolve(Self::FILE_NAME.as_ref());
        if path.exists() { Self::parse(&Source::read(&path)?) } else { Ok(Self::default()) }
    }

    /// Hands the pin of a renamed source to its new name. Removes and returns the pins of sources that are gone.
    pub(crate) fn follow(&mut self, config: &Config) -> Vec<(String, Pin)> {
        let is_gone = |name: &String, _: &mut Pin| config.sources.iter().all(|source| source.name() != name);
        let mut gone: Vec<_> = self.sources.extract_if(.., is_gone).collect();
        for source in &config.sources {
            if let Some(position) = gone.iter().position(|(_, pin)| pin.into == clean(&source.into)) {
                self.sources.entry(source.name().to_owned()).or_insert(gone.remove(position).1);
            }
        }
        gone
    }

    pub(crate) fn into_text(self) -> Result<String, Diagnostic> {
        let text = toml::to_string(&Self { version: FORMAT_VERSION, ..self });
        text.map(|text| HEADER.to_owned() + &text).map_err(|error| Diagnostic::error(error.to_string()))
    }
}

impl Pin {
    /// Whether the source still asks for the same revision. The files that it takes from it may differ.
    fn is_for(&self, source: &Upstream, reference: &str) -> bool {
        self.from == location(source, reference) && self.reference == reference && self.values == source.values
    }

    /// Whether fetching must give this revision again. One repository has many URLs, so for git the ref alone decides.
    pub(crate) fn expects_same(&self, source: &Upstream, reference: &str) -> bool {
        let is_same_tag = source.git.is_some() && !self.paths.is_empty() && self.reference == reference;
        !self.branch && (is_same_tag || self.is_for(source, reference))
    }
}

/// The repository, the URL or the chart of a source.
pub(crate) fn location(source: &Upstream, reference: &str) -> String {
    let url = source.url.as_ref().map(|url| url.replace("{ref}", reference));
    Vec::from_iter([&source.git, &url, &source.repo, &source.chart].into_iter().flatten().cloned()).join(" ")
}

/// Returns an error for each source whose settings or copies differ from what the lock file records.
pub fn unfetched(config: &Config) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (pins, mut errors) = (Pins::read(config)?, Vec::new());
    for source in &config.sources {
        let (name, reference) = (source.name(), source.reference());
        let why = match pins.sources.get(name) {
            None => "has not been fetched".to_owned(),
            Some(pin) if pin.reference != reference => format!("was fetched at {}, not at {reference}", pin.reference),
            Some(pin)
                if pin.is_for(source, reference) && pin.paths == source.paths && pin.into == clean(&source.into) =>
            {
                for (file, recorded) in &pin.files {
                    let path = config.resolve(&pin.into).join(file);
                    if !std::fs::read(&path).is_ok_and(|content| checksum(&content) == *recorded) {
                        let message = format!("{} is not as it was fetched from the source {name}", path.display());
                        let help = format!("delete it and run `keelgen update {name}`; edits belong in a rules file");
                        errors.push(Diagnostic::error(message).help(help));
                    }
                }
                continue;
            }
            Some(_) => "was fetched with other settings".to_owned(),
        };
        errors.push(Diagnostic::error(format!("the source {name} {why}")).help(format!("run `keelgen update {name}`")));
    }
    Ok(errors)
}

/// The checksum of a text file. Carriage returns don't count, because git may add them in a checkout.
pub(crate) fn checksum(content: &[u8]) -> String {
    let mut hasher = Sha256::new();
    for part in content.split(|byte| *byte == b'\r') {
        hasher.update(part);
    }
    hasher.finalize().iter().fold("sha256:".to_owned(), |text, byte| format!("{text}{byte:02x}"))
}
