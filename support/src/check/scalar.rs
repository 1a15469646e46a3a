//! `type`, `enum`, and the keywords of strings.

use serde_json::Value;

use super::number::is_integer;
use super::{Field, Subject, View};
use crate::cel::count_characters;
use crate::format::Format;
use crate::json;
use crate::pattern::Pattern;
use crate::report::{Cause, Reason};
use crate::structure::JsonType;
use crate::suggest::did_you_mean;

impl<T: Subject> Field<'_, T> {
    /// `type`, for a value that is not typed already.
    #[inline]
    pub fn of_type(self, expected: JsonType) -> Self {
        if let Some(view) = self.view()
            && !has_type(view, expected)
            && !(self.exact && expected == JsonType::Integer && matches!(view, View::Float(it) if it.fract() == 0.0))
        {
            self.at.fail_with(Reason::TypeInvalid, Cause::Other, move || wrong_type(view, expected));
        }
        self
    }

    /// Checks `type` on a node that also has a known `format`. There the API server accepts any string or list, and
    /// nothing else.
    pub fn of_formatted_type(self, expected: JsonType) -> Self {
        match self.view() {
            Some(View::Text(_) | View::List(_)) => self,
            Some(View::Null) => self.of_type(expected),
            _ => self.of_type(JsonType::String),
        }
    }

    /// `maxLength`, in code points.
    #[inline]
    pub fn max_length(self, limit: usize) -> Self {
        let is_short = |text: &str| text.len() <= limit || count_characters(text) <= limit;
        self.text(is_short, Reason::TooLong, Cause::Limit, move |text| {
            format!("must be at most {} long, but has {}", characters(limit), count_characters(text))
        })
    }

    /// `minLength`, in code points.
    #[inline]
    pub fn min_length(self, limit: usize) -> Self {
        // No character has more than four bytes.
        let is_long = |text: &str| text.len().div_ceil(4) >= limit || count_characters(text) >= limit;
        self.text(is_long, Reason::Invalid, Cause::Limit, move |_| match limit {
            1 => "must not be empty".to_owned(),
            _ => format!("must be at least {} long", characters(limit)),
        })
    }

    /// `pattern`.
    #[inline]
    pub fn pattern(self, pattern: &Pattern) -> Self {
        let is_match = |text: &str| pattern.is_match(text);
        self.text(is_match, Reason::Invalid, Cause::Pattern, |_| {
            format!("must match the pattern `{}`", pattern.source())
        })
    }

    /// `format`.
    pub fn format(self, format: Format) -> Self {
        if let Some(View::Text(text)) = self.view()
            && !format.accepts(text)
        {
            self.at.fail(Reason::TypeInvalid, Cause::Other, format!("must be {}", format.expected()));
        }
        self
    }

    /// `enum`.
    #[inline]
    pub fn allowed<M: Subject>(self, members: &[M]) -> Self {
        let Some(value) = self.value else { return self };
        let is_member = |member: &M| match (value.view(), member.view()) {
            (View::List(_), View::List(_)) | (View::Object(_), View::Object(_)) => json::of(value) == json::of(member),
            (View::Null, View::Null) => self.exact,
            (view, member) => converts_to(view, member, self.exact),
        };
        if members.iter().any(is_member) { self } else { self.not_among(members) }
    }

    /// Reports that the value is none of the `members` of its `enum`.
    #[cold]
    pub fn not_among<M: Subject>(self, members: &[M]) -> Self {
        let Some(value) = self.value else { return self };
        let text = |view| if let View::Text(text) = view { Some(text) } else { None };
        let hint = text(value.view()).map(|own| self.at.hint(own, members.iter().filter_map(|it| text(it.view()))));
        let message = listing(&json::of(value), members.iter().map(json::of)) + &hint.unwrap_or_default();
        self.at.fail(Reason::NotSupported, Cause::Other, message);
        self
    }

    #[inline]
    fn text(
        self,
        holds: impl FnOnce(&str) -> bool,
        reason: Reason,
        cause: Cause,
        message: impl FnOnce(&str) -> String,
    ) -> Self {
        if let (Some(View::Text(text)), false) = (self.view(), self.text_failed)
            && !holds(text)
        {
            self.at.fail_with(reason, cause, move || message(text));
            return Self { text_failed: true, ..self };
        }
        self
    }
}

impl<T> Field<'_, T> {
    /// Applies `enum` to a nullable field. The API server rejects null there, even if the enum lists it.
    pub fn not_null(self) -> Self {
        if self.is_null {
            let message = "must not be null, as the field has a list of allowed values";
            self.at.fail(Reason::NotSupported, Cause::Other, message);
        }
        self
    }
}

/// The API server converts a value to each enum member's Go type before comparing, so 1.5 equals 1 and 65 equals "A".
#[inline]
fn converts_to(value: View<'_>, member: View<'_>, exact: bool) -> bool {
    match (value, member) {
        (View::Int(int), View::Float(member)) => int as f64 == member,
        (View::Float(float), View::Int(member)) => (!exact || float.fract() == 0.0) && float as i64 == member,
        (View::Int(int), View::Text(member)) if !exact => {
            let rune = u32::try_from(int).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER);
            member.chars().eq([rune])
        }
        _ => value == member,
    }
}

pub(crate) fn not_in_enum(value: &Value, members: impl IntoIterator<Item = Value>) -> String {
    let members: Vec<_> = members.into_iter().collect();
    let hint = value.as_str().map(|text| did_you_mean(text, members.iter().filter_map(Value::as_str)));
    listing(value, members.into_iter()) + &hint.unwrap_or_default()
}

fn listing(value: &Value, members: impl ExactSizeIterator<Item = Value>) -> String {
    const SHOWN: usize = 12;
    let others = members.len().saturating_sub(SHOWN);
    let mut listed: Vec<_> = members.take(SHOWN).map(|member| json::brief(&member)).collect();
    listed.extend((others > 0).then(|| format!("and {others} more")));
    format!("{} is not one of {}", json::brief(value), listed.join(", "))
}

/// Whether a value is of a `type`.
#[inline]
pub fn has_type(view: View<'_>, expected: JsonType) -> bool {
    match (view, expected) {
        (_, JsonType::Any)
        | (View::Bool(_), JsonType::Boolean)
        | (View::Int(_), JsonType::Integer | JsonType::Number | JsonType::IntOrString)
        | (View::Float(_), JsonType::Number)
        | (View::Text(_), JsonType::String | JsonType::IntOrString)
        | (View::List(_), JsonType::Array)
        | (View::Object(_), JsonType::Object) => true,
        (View::Float(float), JsonType::Integer | JsonType::IntOrString) => is_integer(float),
        _ => false,
    }
}

pub(crate) fn wrong_type(view: View<'_>, expected: JsonType) -> String {
    wrong_type_of(view, &[Some(expected)])
}

/// The message for a value that has none of these types. `None` stands for null.
pub(crate) fn wrong_type_of(view: View<'_>, types: &[Option<JsonType>]) -> String {
    let wanted = types.iter().map(|expected| match expected {
        None => "null",
        Some(JsonType::Any) => "any value",
        Some(JsonType::Boolean) => "true or false",
        Some(JsonType::Integer) => "an integer",
        Some(JsonType::Number) => "a number",
        Some(JsonType::String) => "a string",
        Some(JsonType::IntOrString) => "an integer or a string",
        Some(JsonType::Array) => "a list",
        Some(JsonType::Object) => "an object",
    });
    let (wanted, expected) = (Vec::from_iter(wanted).join(" or "), types.iter().flatten().last().copied());
    let found = match view {
        View::Null => "null".to_owned(),
        View::Bool(flag) => format!("the boolean {flag}"),
        View::Int(int) => format!("the number {int}"),
        View::Float(float) => format!("the number {float:?}"),
        View::Text(_) => "a string".to_owned(),
        View::List(_) => "a list".to_owned(),
        View::Object(_) => "an object".to_owned(),
    };
    let hint = match (view, expected.unwrap_or_default()) {
        (View::Bool(_) | View::Int(_) | View::Float(_), JsonType::String) => "; put it in quotes",
        (View::Text(text), _) if text.contains("${") => "; it holds a `${VARIABLE}` that was not filled in",
        (View::Text("true" | "false"), JsonType::Boolean) => "; remove the quotes",
        (View::Text(text), JsonType::Integer | JsonType::Number) if text.parse::<f64>().is_ok() => {
            "; remove the quotes"
        }
        _ => "",
    };
    format!("must be {wanted}, but is {found}{hint}")
}

fn characters(count: usize) -> String {
    format!("{count} character{}", if count == 1 { "" } else { "s" })
}
