//! Strings that would be syntax on a node if they were pasted in as they are.

use fastrand::Rng;

const PLAIN: &[&str] = &["a", "7", "-", "/", ".", "é", "😀"];
const INVISIBLE: &[&str] = &[" ", "\n", "\r", "\t", "\0", "\x7f", "\u{85}", "\u{2028}"];
const SHELL: &[&str] = &["'", "\"", "\\", "`id`", "$(id)", "${A}", "$HOME", ";", "&", "&&", "|", ">", "*", "#", "!"];
const YAML: &[&str] = &["yes", "0644", "~", " #", ": ", "- ", "---", "[", "[a]", "}", "!x"];
const UNIT: &[&str] = &["=", "%h", "%n", "%41", "[Unit]", "\nExecStart="];
const TEMPLATE: &[&str] = &["{{", "{%", "{#", "{{ a }}", "{{ .Id }}", "${b}"];
/// What ends a here-document, a MIME part and a section of a preview.
const BOUNDARIES: &[&str] = &["\nKEELGEN_END\n", "\n--", "\n==> a <==\n"];

/// Each piece alone, and then `count` strings of up to `longest` random pieces.
pub fn strings(random: &mut Rng, count: usize, longest: usize) -> Vec<String> {
    let pieces = [PLAIN, INVISIBLE, SHELL, YAML, UNIT, TEMPLATE, BOUNDARIES].concat();
    let mixed = |_| (0..random.usize(1..=longest)).map(|_| pieces[random.usize(..pieces.len())]).collect();
    pieces.iter().map(ToString::to_string).chain((0..count).map(mixed)).collect()
}

/// The [`strings`] without a NUL, which would make a file's content binary.
pub fn texts(random: &mut Rng, count: usize, longest: usize) -> impl Iterator<Item = String> {
    strings(random, count, longest).into_iter().filter(|text| !text.contains('\0'))
}
