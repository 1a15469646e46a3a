//! Validates documents against .proto files that were loaded at run time.

use keelgen_model::Api;
use keelgen_model::proto::{Protos, Tables};
use keelgen_support::admission::Filler;
use keelgen_support::catalog::Validator;
use keelgen_support::check::{At, Checks};
use keelgen_support::proto::{Added, Contract, Field, Form, Messages, Types, Untyped, decode};
use keelgen_support::structure::Structure;
use keelgen_support::{Hop, Options, Verdict};
use serde_json::Value;

use crate::admission::Loaded;
use crate::protovalidate::Checker;

/// Returns a validator that treats each document as one of the messages in `candidates`.
pub fn message_validator<'a>(protos: &'a Protos, candidates: &[String]) -> Box<dyn Validator + 'a> {
    Box::new(messages(protos, candidates))
}

/// Like [`message_validator`], but returns the concrete type, which also lets the caller choose the message.
pub fn messages<'a>(protos: &'a Protos, candidates: &[String]) -> Messages<LoadedProtos<'a>> {
    Messages::new(LoadedProtos { protos, tables: protos.tables() }, candidates)
}

/// Loaded .proto files, together with their rules files.
pub struct LoadedProtos<'a> {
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
    fn admit(&self, message: &str, document: &Value, options: &Options<'_>) -> Verdict<Vec<u8>> {
        let Self { protos, tables } = self;
        let check =
            |bytes: &[u8], at: At<'_>| Checker { protos, tables }.message(message, &decode(tables, message, bytes), at);
        let mut untyped = Untyped::new(self, message);
        if !options.schema_only {
            untyped = untyped.with_added(self);
        }
        if !protos.validation.is_empty() {
            let adds_defaults =
                |name: &&str| protos.with_rules.get(*name).is_some_and(|api| !api.added.defaults.is_empty());
            let see_defaults = !options.schema_only
                && !protos.with_rules.is_empty()
                && tables.reachable([message]).iter().any(adds_defaults);
            untyped = untyped.with_options(&check, see_defaults);
        }
        untyped.admit(document, options)
    }

    fn any_secret(&self, message: &str, test: &dyn Fn(&[Hop<'_>]) -> bool) -> bool {
        self.protos
            .with_rules
            .get(message)
            .is_some_and(|api| api.added.secrets.iter().any(|secret| test(&secret.hops())))
    }
}

impl LoadedProtos<'_> {
    fn fill_with<'v, 's>(&'s self, message: &'s str, api: &Api, view: &'v mut Value) -> Filler<'v, Form<'s>> {
        let mut filler = Filler::new(Form::of(self, message), view);
        // Generated code can't store a computed value of the wrong type, so reject it here too.
        Loaded { api }.fill_with(&mut filler, &|default, value| {
            let (parent, value) = (default.parent.follow(Form::of(self, message)), value.to_json());
            value.is_null() || parent.and_then(|it| it.property(&default.name)).is_some_and(|form| form.holds(&value))
        });
        filler
    }
}

impl Added for LoadedProtos<'_> {
    fn fill(&self, message: &str, view: &mut Value) {
        if let Some(api) = self.protos.with_rules.get(message) {
            self.fill_with(message, api, view);
        }
    }

    fn check_defaults(&self, message: &str, view: &Value, at: At<'_>) {
        if let Some(api) = self.protos.with_rules.get(message).filter(|api| api.added.has_computed_default()) {
            self.fill_with(message, api, &mut view.clone()).report(at);
        }
    }

    fn with_checks(&self, message: &str, run: &mut dyn FnMut(&dyn Checks<Value>)) {
        if let Some(api) = self.protos.with_rules.get(message) {
            run(&Loaded { api });
        }
    }
}
