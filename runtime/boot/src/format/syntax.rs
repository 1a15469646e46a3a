//! Parses just enough shell syntax to tell whether a line can be inserted between two commands.

use std::collections::VecDeque;

/// Tracks the shell constructs that are still open, because users may spread one construct over several commands.
#[derive(Default)]
pub(super) struct Tracker {
    quote: Option<char>,
    /// The delimiters of the open here-documents.
    documents: VecDeque<String>,
    parentheses: usize,
    cases: usize,
    continued: bool,
}

impl Tracker {
    /// Whether a command can be inserted before `next` without changing the script's meaning. If unsure, returns false.
    pub fn may_insert_before(&self, next: &str) -> bool {
        const JOINED: [&str; 11] = ["then", "do", "else", "elif", "fi", "done", "in", "{", "}", ")", "("];
        let first = next.split([' ', '\t', '\n', ';']).find(|word| !word.is_empty()).unwrap_or_default();
        let is_open = self.quote.is_some() || !self.documents.is_empty() || self.parentheses > 0 || self.cases > 0;
        let reads_status = next.lines().next().is_some_and(|line| line.contains("$?"));
        !is_open && !self.continued && !JOINED.contains(&first) && !reads_status
    }

    pub fn feed(&mut self, command: &str) {
        for line in command.split('\n') {
            match self.documents.front() {
                Some(end) if line.trim_start_matches('\t') == end => drop(self.documents.pop_front()),
                Some(_) => {}
                None => self.line(line),
            }
        }
    }

    fn line(&mut self, line: &str) {
        // The line with its quoted parts and its comment blanked out.
        let mut code = String::new();
        let mut chars = line.char_indices();
        while let Some((offset, c)) = chars.next() {
            match (self.quote, c) {
                (Some(open), _) if c == open => self.quote = None,
                (Some('\''), _) => {}
                (_, '\\') => code.push(if chars.next().is_some() { '_' } else { '\\' }),
                (Some(_), _) => {}
                (None, '\'' | '"' | '`') => {
                    self.quote = Some(c);
                    code.push('_');
                }
                (None, '#') if code.is_empty() || code.ends_with([' ', '\t', ';']) => break,
                (None, _) => {
                    match c {
                        '(' => self.parentheses += 1,
                        ')' => self.parentheses = self.parentheses.saturating_sub(1),
                        '<' if !code.ends_with('<') && !code.contains("((") => {
                            self.documents.extend(document_end(&line[offset..]));
                        }
                        _ => {}
                    }
                    code.push(c);
                }
            }
        }
        for command in code.split([';', '&', '|', '(', '{']) {
            match command.split_whitespace().find(|word| !matches!(*word, "then" | "do" | "else")) {
                Some("case") => self.cases += 1,
                Some("esac") => self.cases = self.cases.saturating_sub(1),
                _ => {}
            }
        }
        let code = code.trim_end();
        if !code.is_empty() {
            self.continued = ["\\", "|", "&&", "()"].iter().any(|end| code.ends_with(end));
        }
    }
}

/// The delimiter of the here-document that `text` opens, if it opens one.
fn document_end(text: &str) -> Option<String> {
    let rest = text.strip_prefix("<<").filter(|rest| !rest.starts_with('<'))?;
    let rest = rest.strip_prefix('-').unwrap_or(rest).trim_start();
    let word = rest.split([' ', '\t', ';', '|', '&', '<', '>', ')']).next()?;
    Some(word.replace(['\'', '"', '\\'], ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns `|` for each command that a line can be inserted before, and `.` for the others.
    fn split_points(commands: &[&str]) -> String {
        let mut tracker = Tracker::default();
        let mut mark = |command: &&str| {
            let open = tracker.may_insert_before(command);
            tracker.feed(command);
            if open { '|' } else { '.' }
        };
        commands.iter().map(&mut mark).collect()
    }

    #[test]
    fn constructs_that_span_commands_are_not_split() {
        assert_eq!(split_points(&["cat <<-'E' >f", "it's", "\tE", "b"]), "|..|");
        assert_eq!(split_points(&["echo 'a", "b'", "c \\", "d |", "e", "f"]), "|.|..|");
        assert_eq!(split_points(&["for a in b", "do", "c", "done", "d"]), "|.|.|");
        assert_eq!(split_points(&["case $a in", "b) c ;;", "esac", "d"]), "|..|");
        assert_eq!(split_points(&["a", "status=$?", "x=$(", "b", ")", "c"]), "|.|..|");
    }

    #[test]
    fn a_line_can_be_inserted_between_complete_commands() {
        let commands =
            ["a # it's", r#"b "\"" '\' ${#c}"#, "cat <<E\n'\nE\n", "d <<<e", "f=$((1<<2))", "echo case", "g &"];
        assert_eq!(split_points(&commands), "|||||||");
    }
}
