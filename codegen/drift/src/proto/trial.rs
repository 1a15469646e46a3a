//! Runs a protobuf message through the old and the new side.

use keelgen_admit::{LoadedProtos, messages};
use keelgen_model::proto::{Protos, Tables};
use keelgen_support::catalog::Validator;
use keelgen_support::proto::{Form, Messages};
use keelgen_support::{Options, Path};
use serde_json::Value;

use crate::effect::{Alterations, Effect, EffectKind, rejections};

/// The old side's validator, which can be compared with any new side.
pub(crate) struct MessageTrial<'a> {
    old: Messages<LoadedProtos<'a>>,
    tables: Tables<'a>,
}

impl<'a> MessageTrial<'a> {
    pub fn new(old: &'a Protos) -> Self {
        Self { old: messages(old, &old.documents()), tables: old.tables() }
    }

    /// The message type that the old side infers for a document.
    pub fn matched_type(&self, document: &Value) -> Option<String> {
        self.old.matched_type(document)
    }

    /// Returns what the new side does differently, or `None` if the old side rejects the document. `new` is `None` if
    /// the message was removed.
    pub fn run(
        &self,
        name: &str,
        new: Option<&Protos>,
        document: &Value,
        stored: Option<&Value>,
    ) -> Option<Vec<Effect>> {
        let options = stored.into_iter().fold(Options::default(), Options::updating);
        let before = self.old.admit_as(name, document.clone(), &options).value?;
        let Some(new) = new.map(|new| messages(new, &[])) else {
            return Some(vec![Effect::new(EffectKind::Rejected, Path::default(), format!("`{name}` was removed"))]);
        };
        let verdict = new.admit_as(name, document.clone(), &options);
        let Some(after) = verdict.value else { return Some(rejections(&verdict.report)) };
        let secrets = [&self.old, &new].map(|side| [&before, &after].map(|object| side.secrets(name, object)));
        let secrets = secrets.concat().concat();
        let alterations = Alterations {
            input: document,
            was_declared: &|path| Form::of(&self.tables, name).follow(&path.0).is_some(),
            is_secret: &|path| secrets.iter().any(|it| it.0.starts_with(&path.0) || path.0.starts_with(&it.0)),
        };
        Some(alterations.between(&before, &after))
    }
}
