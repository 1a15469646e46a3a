//! Judges documents by .proto files that were loaded at run time.

use keelgen_model::proto::{Protos, Tables};
use keelgen_support::admission::{Checks, Filler};
use keelgen_support::catalog::Judge;
use keelgen_support::proto::{Contract, Field, Messages, Types};
use serde_json::Value;

use crate::admission::Loaded;

/// A judge that takes each document for one of the messages in `candidates`.
pub fn message_judge<'a>(protos: &'a Protos, candidates: &[String]) -> Box<dyn Judge + 'a> {
    Box::new(Messages::new(LoadedProtos { protos, tables: protos.tables() }, candidates))
}

struct LoadedProtos<'a> {
    protos: &'a Protos,
    tables: Tables<'a>,
}

impl Types for LoadedProtos<'_> {
    fn fields(&self, message: &str) -> Option<&[Field<'_>]> {
        self.tables.fields(message)
    }

    fn values(&self, enumeration: &str) -> &[(&str, i32)] {
        self.tables.values(enumeration)
    }
}

impl Contract for LoadedProtos<'_> {
    fn fill(&self, message: &str, view: &mut Value) {
        if let Some(api) = self.protos.ruled.get(message) {
            Loaded(api).fill(&mut Filler::new(api.root(), view));
        }
    }

    fn with_checks(&self, message: &str, run: &mut dyn FnMut(&dyn Checks<Value>)) {
        if let Some(api) = self.protos.ruled.get(message) {
            run(&Loaded(api));
        }
    }
}
