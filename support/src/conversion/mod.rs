//! Converts an object between the versions of its kind, as a conversions file declares.
//!
//! The generator turns the file into a [`Table`] for each kind and direction. Generated crates, `keelgen convert` and
//! `keelgen render` all apply those tables with [`Conversions::convert`].

mod annotation;
mod apply;
mod change;
mod converted;
mod route;
mod table;
mod typed;

pub use annotation::ANNOTATION;
pub use change::Change;
pub use converted::{Converted, Lost};
pub use route::Conversions;
pub use table::{Conversion, Entry, Function, Table};
pub use typed::ConvertFrom;
