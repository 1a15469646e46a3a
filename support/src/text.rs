//! `str::floor_char_boundary` and `ceil_char_boundary`, which Rust 1.88 lacks.

/// The last position at or before `index` that starts a character, or the end of the text.
pub(crate) fn floor_boundary(text: &str, index: usize) -> usize {
    (0..=index.min(text.len())).rfind(|&index| text.is_char_boundary(index)).unwrap_or(0)
}

/// The first position at or after `index` that starts a character, or the end of the text.
#[cfg(feature = "documents")]
pub(crate) fn ceil_boundary(text: &str, index: usize) -> usize {
    (index..text.len()).find(|&index| text.is_char_boundary(index)).unwrap_or(text.len())
}
