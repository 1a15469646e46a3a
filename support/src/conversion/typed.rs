//! Conversions between the generated types of two versions.

use serde_json::Value;

use super::converted::Converted;
use super::route::Conversions;
use crate::admission::{Kind, Options};
use crate::json;
use crate::path::{Path, Step};
use crate::report::{Problem, Reason, Report};

/// A kind that can be made from `T`, which is the same kind in another version.
///
/// As in the API server, the source's defaults are filled in first. `TryFrom<T>` is implemented too: it fails if
/// anything is lost or invalid.
pub trait ConvertFrom<T: Kind>: Kind {
    /// The object in this version, and beside it the values that this version cannot hold or does not allow.
    ///
    /// It fails if a value cannot be converted, such as a malformed duration, or does not fit this type.
    fn convert_from(source: &T) -> Result<Converted<Self>, Report> {
        let mut converted = to_document::<T, Self>(&with_defaults(source))?;
        let object = decode(&converted)?;
        converted.invalid = schema_errors::<Self>(&converted);
        Ok(converted.map(|_| object))
    }

    /// The object in this version, with the values that it cannot hold in an annotation. Converting it back restores
    /// them, except where the object was edited in the meantime.
    fn convert_annotated(source: &T) -> Result<Self, Report> {
        let source = with_defaults(source);
        let mut converted = to_document::<T, Self>(&source)?;
        // The way back starts from the defaults of this version, so the annotation must know them.
        converted.object = with_defaults::<Self>(&decode(&converted)?);
        Self::conversions().annotate(&source, &mut converted.object)?;
        decode(&converted)
    }

    /// The body of `TryFrom`.
    #[doc(hidden)]
    fn convert_without_loss(source: &T) -> Result<Self, Report> {
        let converted = Self::convert_from(source)?;
        let lost = converted.lost.iter().map(|lost| lost.problem(Self::KIND.version(), ""));
        let errors = lost.chain(converted.invalid).collect();
        Report { errors, ..Report::default() }.into_result().map(|()| converted.object)
    }

    /// The tables of the generated crate.
    #[doc(hidden)]
    fn conversions() -> &'static Conversions<'static>;
}

fn with_defaults<T: Kind>(source: &T) -> Value {
    let mut copy = source.clone();
    copy.apply_defaults();
    let mut document = json::of(&copy);
    document["apiVersion"] = T::KIND.api_version.into();
    document["kind"] = T::KIND.kind.into();
    document
}

fn to_document<From: Kind, To: ConvertFrom<From>>(source: &Value) -> Result<Converted<Value>, Report> {
    let mut converted = To::conversions().convert(source, To::KIND.version())?;
    To::conversions().omit_refused_empty_values(&mut converted.object, validate::<To>);
    Ok(converted)
}

fn validate<T: Kind>(object: &Value) -> Report {
    T::admit_with(object.clone(), &Options::default().schema_only(true).keeping_status()).report
}

/// `metadata` is the same in all versions, so its errors have nothing to do with the conversion.
fn schema_errors<T: Kind>(converted: &Converted<Value>) -> Vec<Problem> {
    let mut report = validate::<T>(&converted.object);
    report.errors.retain(|error| error.path.0.first().and_then(Step::name) != Some("metadata"));
    converted.errors_in_source(report, T::KIND.version())
}

/// Validation knows the places of the values that do not fit, and serde does not.
fn decode<T: Kind>(converted: &Converted<Value>) -> Result<T, Report> {
    crate::convert::decode_without_loss(&converted.object).map_err(|error| {
        let errors = schema_errors::<T>(converted);
        if errors.is_empty() { report_of(&error) } else { Report { errors, ..Report::default() } }
    })
}

fn report_of(error: &impl ToString) -> Report {
    Problem::new(Path::default(), Reason::Invalid, error.to_string()).into()
}

/// Implements the conversions between two versions of a kind, in both directions.
#[doc(hidden)]
#[macro_export]
macro_rules! convert_versions {
    (@one $tables:ident, $from:ty, $to:ty) => {
        impl $crate::ConvertFrom<$from> for $to {
            fn conversions() -> &'static $crate::conversion::Conversions<'static> {
                &$tables
            }
        }

        impl ::std::convert::TryFrom<$from> for $to {
            type Error = $crate::Report;

            fn try_from(source: $from) -> ::std::result::Result<Self, $crate::Report> {
                <Self as $crate::ConvertFrom<$from>>::convert_without_loss(&source)
            }
        }
    };
    ($tables:ident, $one:ty, $other:ty) => {
        $crate::convert_versions!(@one $tables, $one, $other);
        $crate::convert_versions!(@one $tables, $other, $one);
    };
}
