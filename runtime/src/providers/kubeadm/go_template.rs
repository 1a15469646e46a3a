//! `contentFormat: Template`: a Go template whose only variable is `.controlPlane.version`.

use keelgen_gotemplate::{Data, Dialect, Template};
use serde_json::json;

/// Expands `source`. An error gives a line, and does not quote it.
pub(super) fn expand(source: &[u8], version: Option<&str>) -> Result<String, String> {
    let source = str::from_utf8(source).map_err(|_| "a template must be text")?;
    let template = Template::parse(source, Dialect::Plain).map_err(|error| error.to_string())?;
    let data = json!({"controlPlane": version.map(|version| json!({"version": version}))});
    let advice =
        if version.is_none() { "; if it needs the control plane's version, give --kubernetes-version" } else { "" };
    template.render(&Data::new(&data)).map_err(|error| format!("{error}{advice}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expands_the_version() {
        let choice = "{{ with .controlPlane }}{{ .version }}{{ else }}none{{ end }}";
        for (source, version, expected) in [
            ("a {{ .controlPlane.version }}\n", Some("v1.2.3"), "a v1.2.3\n"),
            ("a \n{{- /* b */ -}}\n c{{ `{{ d }}` }}", None, "ac{{ d }}"),
            ("{{ .controlPlane.version | printf `%q` }}", Some("v1.2.3"), "\"v1.2.3\""),
            (choice, Some("v1.2.3"), "v1.2.3"),
            (choice, None, "none"),
        ] {
            assert_eq!(expand(source.as_bytes(), version).as_deref(), Ok(expected));
        }
    }

    #[test]
    fn refuses_what_go_refuses() {
        for (source, error) in [
            ("\n{{ .controlPlane.version | upper }}", "upper"),
            ("{{ .controlPlane.version }}", "give --kubernetes-version"),
            ("{{ if .controlPlane }}", "an `end` is missing"),
            ("\n{{ \"", "line 2"),
        ] {
            let found = expand(source.as_bytes(), None).unwrap_err();
            assert!(found.contains(error), "{source}: {found}");
        }
    }
}
