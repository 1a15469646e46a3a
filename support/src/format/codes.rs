//! Identifiers, numbers with check digits, colours and base64.

use super::{is_decimal, is_hex};

pub(super) fn is_object_id(text: &str) -> bool {
    text.len() == 24 && is_hex(text)
}

/// Parses a UUID, in which each dash is optional, and returns its version and variant digits.
pub(super) fn uuid_version_and_variant(text: &str) -> Option<(u32, u32)> {
    let mut groups = [""; 5];
    let mut rest = text;
    for (group, length) in groups.iter_mut().zip([8, 4, 4, 4, 12]) {
        (*group, rest) = rest.split_at_checked(length).filter(|(digits, _)| is_hex(digits))?;
        if length != 12 {
            rest = rest.strip_prefix('-').unwrap_or(rest);
        }
    }
    let [_, _, version, variant, _] = groups.map(|group| group.chars().next()?.to_digit(16));
    version.zip(variant).filter(|_| rest.is_empty())
}

/// Padded standard base64 that is not empty. Spare bits in the last character may be set.
pub(super) fn is_base64(text: &str) -> bool {
    let data = text.strip_suffix("==").or_else(|| text.strip_suffix('=')).unwrap_or(text);
    !text.is_empty()
        && text.len().is_multiple_of(4)
        && data.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/'))
}

pub(super) fn is_isbn10(text: &str) -> bool {
    let digits = isbn_characters(text).zip(1..=11).map(|(c, place)| match (c, place) {
        ('X', 10) => Some(10 * place),
        _ => Some(c.to_digit(10)? * place),
    });
    isbn_characters(text).count() == 10 && digits.sum::<Option<u32>>().is_some_and(|sum| sum.is_multiple_of(11))
}

pub(super) fn is_isbn13(text: &str) -> bool {
    let digits = isbn_characters(text).zip([1, 3].iter().cycle()).map(|(c, weight)| Some(c.to_digit(10)? * weight));
    isbn_characters(text).count() == 13 && digits.sum::<Option<u32>>().is_some_and(|sum| sum.is_multiple_of(10))
}

fn isbn_characters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| c != '-' && !c.is_ascii_whitespace())
}

/// Checks the issuer prefix and the Luhn check digit. Characters other than digits are ignored.
pub(super) fn is_card_number(text: &str) -> bool {
    let digits: Vec<u32> = text.chars().filter_map(|c| c.to_digit(10)).collect();
    let issued = matches!(
        (digits.len(), digits.as_slice()),
        (13 | 16, [4, ..])
            | (14, [3, 0, 0..=5, ..] | [3, 6 | 8, ..])
            | (15, [3, 4 | 7, ..] | [2, 1, 3, 1, ..] | [1, 8, 0, 0, ..])
            | (16, [5, 1..=5, ..] | [6, 0, 1, 1, ..] | [6 | 3, 5, ..])
    );
    let weighted = digits.iter().rev().zip([1, 2].iter().cycle()).map(|(digit, weight)| digit * weight);
    issued && weighted.map(|product| product / 10 + product % 10).sum::<u32>().is_multiple_of(10)
}

pub(super) fn is_ssn(text: &str) -> bool {
    let groups = text.split(['-', ' ']);
    groups.clone().map(str::len).eq([3, 2, 4]) && groups.into_iter().all(is_decimal)
}

pub(super) fn is_hex_color(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or(text);
    matches!(digits.len(), 3 | 6) && is_hex(digits)
}

pub(super) fn is_rgb_color(text: &str) -> bool {
    let is_channel = |channel: &str| channel.parse::<u8>().is_ok_and(|value| value.to_string() == channel);
    text.strip_prefix("rgb(")
        .and_then(|rest| rest.strip_suffix(')'))
        .is_some_and(|list| list.split(',').count() == 3 && list.split(',').map(str::trim_ascii).all(is_channel))
}
