//! Proposes JSON values for a field, near the constants in its rules.

use keelgen_model::cel::{Expr, Kind as ExprKind};
use keelgen_model::proto::wrapped_scalar;
use keelgen_support::cel::{Timestamp, Value as Constant};
use keelgen_support::proto::Kind;
use serde_json::{Value, json};

use crate::witness::text::Language;

/// A longer text or list would be no use as an example.
pub(super) const MAX_LENGTH: usize = 2_000;

/// A value for each standard format, and some that have none.
const TEXTS: [&str; 19] = [
    "a",
    "",
    "a b\n",
    "é",
    "user@example.com",
    "example.com",
    "example.com:80",
    "https://example.com/",
    "192.0.2.1",
    "2001:db8::1",
    "192.0.2.0/24",
    "192.0.2.1/24",
    "2001:db8::/32",
    "123e4567-e89b-12d3-a456-426614174000",
    "123e4567e89b12d3a456426614174000",
    "01ARZ3NDEKTSV4RRFFQ69G5FAV",
    ".a.b",
    "1",
    "A",
];

/// The constants of some rules, with their neighbours.
#[derive(Default)]
pub(super) struct Hints {
    integers: Vec<i128>,
    doubles: Vec<f64>,
    texts: Vec<String>,
    patterns: Vec<Language>,
}

impl Hints {
    pub fn add(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Constant(value) => self.add_constant(value),
            ExprKind::Pattern(pattern) => self.patterns.extend(Language::of(pattern.source())),
            _ => {}
        }
        for child in expr.children() {
            self.add(child);
        }
    }

    fn add_constant(&mut self, value: &Constant) {
        let mut near = |number: i128| self.integers.extend([number, number + 1, number - 1]);
        match value {
            Constant::Int(number) => near((*number).into()),
            Constant::Uint(number) => near((*number).into()),
            Constant::Duration(nanoseconds) => near((nanoseconds / 1_000_000_000).into()),
            Constant::Timestamp(time) => near(time.seconds.into()),
            Constant::Double(number) => self.doubles.extend([0.0, 1.0, -1.0, 0.001, -0.001].map(|step| number + step)),
            Constant::String(text) => self.texts.push(text.to_string()),
            Constant::Bytes(bytes) => self.texts.push(String::from_utf8_lossy(bytes).into_owned()),
            Constant::List(list) => {
                for item in list.items() {
                    self.add_constant(item);
                }
            }
            _ => {}
        }
    }

    pub fn lengths(&self) -> Vec<usize> {
        let hinted = self.integers.iter().filter_map(|&it| usize::try_from(it).ok()).filter(|&it| it <= MAX_LENGTH);
        [1, 2].into_iter().chain(hinted).collect()
    }

    fn texts(&self) -> Vec<String> {
        let mut texts: Vec<_> = TEXTS.map(str::to_owned).into_iter().chain(self.texts.clone()).collect();
        for length in self.lengths() {
            let padded = |text: &String| [format!("{text:a<length$}"), format!("{text:a>length$}")];
            texts.extend(
                self.texts
                    .iter()
                    .take(8)
                    .chain([&String::new(), &"a@a".to_owned(), &"a:a".to_owned()])
                    .flat_map(padded),
            );
            texts.extend(
                self.patterns.iter().flat_map(|pattern| (0..6).map(move |variant| pattern.sample(length, variant))),
            );
        }
        texts
    }

    /// Values of a scalar or a well-known type. `now` is the time at which they will be validated, in seconds.
    pub fn values(&self, kind: Kind<'_>, now: i64) -> Option<Vec<Value>> {
        let integers = || [1, 0, 2, -1].into_iter().chain(self.integers.iter().copied());
        let small = || integers().filter_map(|it| i64::try_from(it).ok());
        let kind = wrapped_scalar(kind).unwrap_or(kind).wrapped();
        Some(match (kind, kind.message().map(|name| name.strip_prefix("google.protobuf."))) {
            (Kind::Bool, _) => vec![true.into(), false.into()],
            (Kind::String, _) | (_, Some(Some("FieldMask"))) => self.texts().into_iter().map(Value::from).collect(),
            (Kind::Bytes, _) => self.texts().iter().map(|text| Constant::bytes(text.as_bytes()).to_json()).collect(),
            (Kind::Double | Kind::Float, _) => {
                let finite = small().map(|it| it as f64).chain(self.doubles.iter().copied()).map(Value::from);
                finite.chain([json!("NaN"), json!("Infinity")]).collect()
            }
            (Kind::Int64 | Kind::Uint64, _) => integers().map(|it| it.to_string().into()).collect(),
            (_, None) => small().chain([1_000]).map(Value::from).collect(),
            (_, Some(Some("Duration"))) => small().map(|seconds| format!("{seconds}s").into()).collect(),
            (_, Some(Some("Timestamp"))) => {
                let times = small().flat_map(|it| [now.saturating_sub(it), now.saturating_add(it), it]);
                times.map(|seconds| Timestamp::new(seconds, 0, 0).to_string().into()).collect()
            }
            (_, Some(Some("Any"))) => self.texts.iter().map(|url| json!({"@type": url})).chain([json!({})]).collect(),
            (_, Some(Some("ListValue"))) => vec![json!([])],
            (_, Some(Some(_))) => vec![json!({})],
            (_, Some(None)) => return None,
        })
    }
}
