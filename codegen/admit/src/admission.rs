//! Takes a document through admission with a loaded schema.

use keelgen_model::{AddedDefault, Api, DefaultValue, Kind};
use keelgen_support::admission::{Checks, Filler, Request};
use keelgen_support::catalog::Judge;
use keelgen_support::check::At;
use keelgen_support::structure::Structure;
use keelgen_support::{Hop, KindInfo, Options, Path, Verdict, cel};
use serde_json::Value;

use crate::eval::evaluate;
use crate::rules::Side;
use crate::{keywords, rules};

/// What kube-apiserver would say about `document`, and what it would store.
pub fn admit(api: &Api, document: Value, options: &Options<'_>) -> Verdict<Value> {
    let loaded = Loaded(api);
    match Request::prepare(api.root(), loaded.info(), document, options, &|filler| {
        loaded.fill_with(filler, &|_, _| true)
    }) {
        Ok(request) => {
            let report = request.judge(&loaded, &request.new, request.old.as_ref());
            Verdict::new(Some(request.into_object()), report)
        }
        Err(report) => Verdict::new(None, report),
    }
}

/// A loaded schema as an entry of a [`Catalog`](keelgen_support::catalog::Catalog).
pub fn judge(api: &Api) -> Box<dyn Judge + '_> {
    Box::new(Loaded(api))
}

pub(crate) struct Loaded<'a>(pub &'a Api);

impl<'a> Loaded<'a> {
    fn info(&self) -> Option<KindInfo<'a>> {
        self.0.kind.as_ref().map(Kind::info)
    }

    /// Fills in the defaults, but of computed ones only those that it `takes`.
    pub fn fill_with<'s>(
        &self,
        filler: &mut Filler<'_, impl Structure<'s>>,
        takes: &dyn Fn(&AddedDefault, &cel::Value) -> bool,
    ) {
        for default in &self.0.added.defaults {
            let (parent, name) = (default.parent.hops(), &default.name);
            match &default.value {
                DefaultValue::Constant(value) => filler.constant(&parent, name, || value.clone()),
                DefaultValue::Computed(expression) => filler.computed(&parent, name, |this, root, budget| {
                    let value = evaluate(expression, &[("self", this.clone()), ("root", root.clone())], budget)?;
                    Ok(if takes(default, &value) { value } else { cel::Value::Null })
                }),
            }
        }
    }
}

impl Checks<Value> for Loaded<'_> {
    fn keywords(&self, value: &Value, at: At<'_>) {
        let field = if self.0.kind.is_some() { at.this(value).stored_resource() } else { at.this(value) };
        keywords::check_own(self.0.root(), field);
    }

    fn has_rules(&self) -> bool {
        self.0.root().has_rules
    }

    fn rules(&self, new: &Value, old: Option<&Value>, at: At<'_>) {
        rules::check(self.0.root(), self.0.root(), Side::new(new), old.map(Side::new), at);
    }

    fn added_keywords(&self, value: &Value, at: At<'_>) {
        for overlay in &self.0.added.overlays {
            let at = if overlay.warns { at.warning() } else { at };
            keywords::check_own(self.0.schema.get(overlay.root), at.this(value));
        }
    }

    fn added_rules(&self, new: &Value, old: Option<&Value>, at: At<'_>) {
        for overlay in &self.0.added.overlays {
            rules::check(self.0.schema.get(overlay.root), self.0.root(), Side::new(new), old.map(Side::new), at);
        }
    }

    fn secrets(&self, hide: &mut dyn FnMut(&[Hop<'_>])) {
        self.0.added.secrets.iter().for_each(|secret| hide(&secret.hops()));
    }
}

impl Judge for Loaded<'_> {
    fn kind(&self) -> Option<KindInfo<'_>> {
        self.info()
    }

    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value> {
        admit(self.0, document, options)
    }

    fn declares(&self, path: &Path) -> bool {
        self.0.root().descend(path).is_some()
    }

    fn secret_fields(&self, each: &mut dyn FnMut(&[Hop<'_>])) {
        self.secrets(each);
    }
}
