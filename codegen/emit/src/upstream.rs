//! A `[[source]]` of keelgen.toml. docs/sources.md describes each setting.

use std::ops::Range;
use std::path::{Component, PathBuf};

use serde::Deserialize;
use toml::Spanned;

/// Schemas that another project publishes, and that `keelgen update` copies into this one.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Upstream {
    name: Spanned<String>,
    #[serde(rename = "ref")]
    reference: Option<Spanned<String>>,
    /// The folder for the copies.
    pub into: PathBuf,
    /// The URL or path of a git repository.
    pub git: Option<String>,
    /// The files and folders to copy from the repository.
    #[serde(default)]
    pub paths: Vec<String>,
    /// The URL of one file, in which `{ref}` stands for the ref.
    pub url: Option<String>,
    /// A Helm chart, as `helm template` takes it.
    pub chart: Option<String>,
    /// The URL of the chart's repository.
    pub repo: Option<String>,
    /// The values to render the chart with.
    #[serde(default)]
    pub values: toml::Table,
}

impl Upstream {
    /// The name that `keelgen update` takes.
    pub fn name(&self) -> &str {
        self.name.get_ref()
    }

    /// The tag, branch, commit or version. It is empty for a URL that has none.
    pub fn reference(&self) -> &str {
        self.reference.as_ref().map_or("", |it| it.get_ref())
    }

    /// Where the name is written in keelgen.toml, in bytes.
    pub fn name_span(&self) -> Range<usize> {
        self.name.span()
    }

    /// Where the ref is written, with its quotes.
    pub fn reference_span(&self) -> Option<Range<usize>> {
        self.reference.as_ref().map(Spanned::span)
    }

    /// Whether the ref decides what is fetched.
    pub fn uses_reference(&self) -> bool {
        self.url.as_ref().is_none_or(|url| url.contains("{ref}"))
    }

    /// Whether the text can be a ref. This rules out whatever git, curl or helm would read as something else.
    pub fn is_reference(text: &str) -> bool {
        text.starts_with(char::is_alphanumeric)
            && !text.contains("..")
            && text.chars().all(|it| it.is_alphanumeric() || "._-+/@".contains(it))
    }

    pub(crate) fn fault(&self) -> Option<&'static str> {
        let is_inside = |part: Component<'_>| matches!(part, Component::Normal(_) | Component::CurDir);
        Some(if self.name().is_empty() || self.name().contains('@') {
            "a source needs a name without `@`"
        } else if [&self.git, &self.url, &self.chart].into_iter().flatten().count() != 1 {
            "a source needs exactly one of `git`, `url` and `chart`"
        } else if self.git.is_some() == self.paths.is_empty() {
            "a source with `git` needs `paths`, and no other source has them"
        } else if self.chart.is_none() && (self.repo.is_some() || !self.values.is_empty()) {
            "only a source with `chart` has `repo` and `values`"
        } else if self.uses_reference() && !Self::is_reference(self.reference()) {
            "this source needs a `ref`: a tag, a branch, a full commit hash or a version"
        } else if self.into.file_name().is_none() || !self.into.components().all(is_inside) {
            "`into` must be a folder below the one that has keelgen.toml"
        } else {
            return None;
        })
    }
}
