//! Runs admission on a document, using a schema that was loaded at run time.

use keelgen_model::{AddedDefault, Api, DefaultValue, Kind, scope};
use keelgen_support::admission::{Filler, Request, mismatched_default};
use keelgen_support::catalog::{Validator, Validators};
use keelgen_support::check::{At, Checks};
use keelgen_support::document::Diagnostic;
use keelgen_support::structure::Structure;
use keelgen_support::{Hop, KindInfo, Options, Path, Verdict, cel};
use serde_json::Value;

use crate::eval::evaluate;
use crate::rules::Side;
use crate::{keywords, rules};

/// Returns the errors and warnings that kube-apiserver would report for `document`, and the object it would store.
pub fn admit(api: &Api, document: Value, options: &Options<'_>) -> Verdict<Value> {
    let loaded = Loaded { api };
    let fill = |filler: &mut Filler<'_, _>| loaded.fill_with(filler, &|_, _| true);
    let request = match api.standard.as_ref().and_then(|it| Some((&it.bundle, it.uri_of(&api.root())?))) {
        Some((bundle, uri)) => {
            Request::prepare_standard(api.root(), &|value| bundle.problems(&uri, value), document, options, &fill)
                .map_err(|report| report.with_secrets_hidden(&loaded))
        }
        None => Request::prepare(api.root(), loaded.kind(), document, options, &fill),
    };
    match request {
        Ok(request) => {
            let report = request.validate(&loaded, &request.new, request.old.as_ref());
            Verdict::new(Some(request.into_object()), report)
        }
        Err(report) => Verdict::new(None, report),
    }
}

/// Wraps a loaded schema as a validator for a [`Catalog`](keelgen_support::catalog::Catalog).
pub fn validator(api: &Api) -> Box<dyn Validator + '_> {
    Box::new(Loaded { api })
}

/// Returns the validators for `apis`: first the kinds, then the bare schemas, each restricted to its scope.
///
/// # Errors
/// Fails if two bare schemas apply to the same documents.
pub fn validators(apis: &[Api]) -> Result<Validators<'_>, Diagnostic> {
    let mut validators: Validators<'_> = apis.iter().filter(|api| api.kind.is_some()).map(validator).collect();
    for (api, scope) in scope::validators(apis)? {
        validators.push(match scope {
            Some(scope) => scope.restrict(validator(api)),
            None => validator(api),
        });
    }
    Ok(validators)
}

pub(crate) struct Loaded<'a> {
    pub api: &'a Api,
}

impl Loaded<'_> {
    /// Applies the defaults from rules files. A computed default fails if `fits` rejects its value.
    pub fn fill_with<'s>(
        &self,
        filler: &mut Filler<'_, impl Structure<'s>>,
        fits: &dyn Fn(&AddedDefault, &cel::Value) -> bool,
    ) {
        for default in &self.api.added.defaults {
            let (parent, name) = (default.parent.hops(), &default.name);
            match &default.value {
                DefaultValue::Constant(value) => filler.constant(&parent, name, || value.clone()),
                DefaultValue::Computed(expression) => filler.computed(&parent, name, |this, root, budget| {
                    let value = evaluate(expression, &[("self", this.clone()), ("root", root.clone())], budget)?;
                    if fits(default, &value) { Ok(value) } else { Err(mismatched_default()) }
                }),
            }
        }
    }
}

impl Checks<Value> for Loaded<'_> {
    fn keywords(&self, value: &Value, at: At<'_>) {
        let field = if self.api.kind.is_some() { at.this(value).stored_resource() } else { at.this(value) };
        if self.api.standard.is_none() {
            keywords::check_own(self.api.root(), field);
        }
    }

    fn has_rules(&self) -> bool {
        self.api.root().has_rules
    }

    fn rules(&self, new: &Value, old: Option<&Value>, at: At<'_>) {
        rules::check(self.api.root(), self.api.root(), Side::new(new), old.map(Side::new), at);
    }

    fn added_keywords(&self, value: &Value, at: At<'_>) {
        for overlay in &self.api.added.overlays {
            let at = if overlay.warns { at.warning() } else { at };
            keywords::check_own(self.api.schema.get(overlay.root), at.this(value));
        }
    }

    fn added_rules(&self, new: &Value, old: Option<&Value>, at: At<'_>) {
        for overlay in &self.api.added.overlays {
            rules::check(self.api.schema.get(overlay.root), self.api.root(), Side::new(new), old.map(Side::new), at);
        }
    }

    fn secrets(&self, hide: &mut dyn FnMut(&[Hop<'_>])) {
        for secret in &self.api.added.secrets {
            hide(&secret.hops());
        }
    }
}

impl Validator for Loaded<'_> {
    fn kind(&self) -> Option<KindInfo<'_>> {
        self.api.kind.as_ref().map(Kind::info)
    }

    fn reads_plain_data(&self) -> bool {
        self.api.kind.is_none()
    }

    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value> {
        admit(self.api, document, options)
    }

    fn declares(&self, path: &Path) -> bool {
        self.api.root().descend(path).is_some()
    }

    fn secret_fields(&self, each: &mut dyn FnMut(&[Hop<'_>])) {
        self.secrets(each);
    }
}
