//! `contentFormat: Template`: as much of Go's templates as their one variable, `.controlPlane.version`, calls for.

const MAX_OUTPUT: usize = 1 << 20;

/// What an expression gives.
#[derive(Clone, Copy)]
enum Item<'a> {
    Root,
    ControlPlane,
    Text(&'a str),
    Missing,
}

/// An open `if` or `with`.
struct Block<'a> {
    outer_dot: Item<'a>,
    outer_is_active: bool,
}

/// Expands `source`. An error gives a line, and does not quote it.
pub(super) fn expand(source: &[u8], version: Option<&str>) -> Result<String, String> {
    let source = str::from_utf8(source).map_err(|_| "a template must be text")?;
    let (mut output, mut rest) = (String::new(), source);
    let (mut dot, mut is_active, mut blocks) = (Item::Root, true, Vec::<Block<'_>>::new());
    while let Some((before, after)) = rest.split_once("{{") {
        let fault = |what: &str| {
            let line = source[..source.len() - after.len()].matches('\n').count() + 1;
            format!("line {line} of the template {what}")
        };
        let (action, tail) = split_action(after).ok_or_else(|| fault("has `{{` with no `}}`"))?;
        let trimmed_start = action.strip_prefix('-').filter(|action| action.starts_with(char::is_whitespace));
        let trimmed_end = action.strip_suffix('-').filter(|action| action.ends_with(char::is_whitespace));
        if is_active {
            output.push_str(if trimmed_start.is_some() { before.trim_end() } else { before });
        }
        rest = if trimmed_end.is_some() { tail.trim_start() } else { tail };
        let action = trimmed_start.unwrap_or(action);
        let action = trimmed_end.and(action.strip_suffix('-')).unwrap_or(action).trim();

        let evaluate = |expression| {
            let supported = "uses more than .controlPlane.version, strings, comments, `if`, `with`, `else` and `end`";
            evaluate(expression, dot, version).ok_or_else(|| fault(supported))
        };
        match action.split_once(char::is_whitespace).unwrap_or((action, "")) {
            _ if action.starts_with("/*") && action.ends_with("*/") => {}
            (keyword @ ("if" | "with"), condition) => {
                let item = evaluate(condition.trim())?;
                blocks.push(Block { outer_dot: dot, outer_is_active: is_active });
                is_active &= !matches!(item, Item::Missing | Item::Text(""));
                dot = if keyword == "with" { item } else { dot };
            }
            ("else", "") => {
                let block = blocks.last().ok_or_else(|| fault("has a stray `else`"))?;
                (dot, is_active) = (block.outer_dot, block.outer_is_active && !is_active);
            }
            ("end", "") => {
                let block = blocks.pop().ok_or_else(|| fault("has a stray `end`"))?;
                (dot, is_active) = (block.outer_dot, block.outer_is_active);
            }
            _ => match evaluate(action)? {
                _ if !is_active => {}
                Item::Text(text) => output.push_str(text),
                Item::Missing => return Err(fault("needs the control plane's version; give --kubernetes-version")),
                Item::Root | Item::ControlPlane => return Err(fault("prints a map; use .controlPlane.version")),
            },
        }
    }
    output.push_str(rest);
    match () {
        () if !blocks.is_empty() => Err("the template lacks an `end`".to_owned()),
        () if output.len() > MAX_OUTPUT => Err("the template gives more than 1 MiB".to_owned()),
        () => Ok(output),
    }
}

/// Splits at the first `}}` outside a string.
fn split_action(text: &str) -> Option<(&str, &str)> {
    let start = text.trim_start_matches(['-', ' ']);
    let mut skip = 0;
    if let Some(quote) = start.chars().next().filter(|c| matches!(c, '"' | '`')) {
        skip = text.len() - start.len() + start[1..].find(quote)? + 2;
    }
    let end = skip + text[skip..].find("}}")?;
    Some((&text[..end], &text[end + 2..]))
}

fn evaluate<'a>(expression: &'a str, dot: Item<'a>, version: Option<&'a str>) -> Option<Item<'a>> {
    for (quote, forbidden) in [('"', ['"', '\\']), ('`', ['`', '`'])] {
        if let Some(text) = expression.strip_prefix(quote).and_then(|text| text.strip_suffix(quote)) {
            return (!text.contains(forbidden)).then_some(Item::Text(text));
        }
    }
    let (start, path) = expression.strip_prefix('$').map_or((dot, expression), |path| (Item::Root, path));
    path.strip_prefix('.')?.split_terminator('.').try_fold(start, |item, name| match (item, name) {
        (Item::Root, "controlPlane") => Some(version.map_or(Item::Missing, |_| Item::ControlPlane)),
        (Item::ControlPlane | Item::Missing, "version") => Some(version.map_or(Item::Missing, Item::Text)),
        _ => None,
    })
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
            (choice, Some("v1.2.3"), "v1.2.3"),
            (choice, None, "none"),
        ] {
            assert_eq!(expand(source.as_bytes(), version).as_deref(), Ok(expected));
        }
    }

    #[test]
    fn refuses_the_rest_by_line() {
        for (source, error) in [
            ("\n{{ .controlPlane.version | upper }}", "line 2 of the template uses more than"),
            ("{{ .controlPlane.version }}", "line 1 of the template needs the control plane's version"),
            ("{{ if .controlPlane }}", "the template lacks an `end`"),
            ("{{ \"", "line 1 of the template has `{{` with no"),
        ] {
            assert!(expand(source.as_bytes(), None).unwrap_err().starts_with(error), "{source}");
        }
    }
}
