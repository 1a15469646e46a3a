//! Evaluates a standalone JSON Schema as its draft says, with the jsonschema crate.

mod list_keys;
mod metered;
mod problems;
mod union;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock, RwLock};

use jsonschema::{Draft, PatternOptions, Registry, ValidationError};
use serde_json::{Value, json};
pub use union::{Variant, read_union};

use self::metered::{Limit, Metered};
use crate::{Path, Problem, Reason};

/// How many steps a pattern with look-around or a back reference may take on one string.
const MAX_BACKTRACKING: usize = 1_000_000;

/// The steps for a verdict, and for finding the errors, which takes far more memory for each.
const VERDICT: Limit = Limit { fixed: 1_000_000, per_value: 1_000 };
const ERRORS: Limit = Limit { fixed: 5_000, per_value: 50 };

type Validator = jsonschema::Validator<Metered>;

/// The files of a schema. Each subschema is compiled when it is first used.
pub struct Bundle {
    /// Each file by its URI. They all have a `$schema`.
    files: BTreeMap<String, Value>,
    registry: OnceLock<Result<Registry<'static>, String>>,
    compiled: RwLock<HashMap<String, Arc<Result<Validator, String>>>>,
}

impl Bundle {
    /// Takes each file by its URI. Nothing else is ever read or fetched.
    pub fn new(files: BTreeMap<String, Value>) -> Self {
        Self { files, registry: OnceLock::new(), compiled: RwLock::default() }
    }

    /// Reads the JSON form of [`Self::files`].
    pub fn parse(text: &str) -> Self {
        Self::new(serde_json::from_str(text).unwrap_or_default())
    }

    /// Each file by its URI.
    pub fn files(&self) -> &BTreeMap<String, Value> {
        &self.files
    }

    /// Why the subschema at `uri` can't be evaluated, if that is so.
    pub fn refusal(&self, uri: &str) -> Option<String> {
        self.validator(uri).as_ref().as_ref().err().cloned()
    }

    /// Whether the value is valid against the subschema at `uri`.
    pub fn accepts(&self, uri: &str, value: &Value) -> bool {
        self.validator(uri).as_ref().as_ref().is_ok_and(|validator| verdict(validator, value) == Some(true))
    }

    /// The errors of the value against the subschema at `uri`.
    pub fn problems(&self, uri: &str, value: &Value) -> Vec<Problem> {
        let refusal = |message: &str| vec![Problem::new(Path::default(), Reason::Invalid, message)];
        match self.validator(uri).as_ref().as_ref().map(|validator| (validator, verdict(validator, value))) {
            Ok((_, Some(true))) => Vec::new(),
            Ok((validator, Some(false))) => match ERRORS.run(value, |view| Vec::from_iter(validator.iter_errors(view)))
            {
                Some(errors) if !errors.is_empty() => errors.iter().flat_map(|it| problems::of(it, value)).collect(),
                _ => refusal("does not fit its schema, and finding out where takes more steps than the limit"),
            },
            Ok((_, None)) => refusal("takes more steps than the limit to be checked against its schema"),
            Err(why) => refusal(&format!("its schema can't be evaluated: {why}")),
        }
    }

    fn validator(&self, uri: &str) -> Arc<Result<Validator, String>> {
        if let Some(known) = self.compiled.read().ok().and_then(|all| all.get(uri).cloned()) {
            return known;
        }
        let validator = Arc::new(self.compile(uri));
        if let Ok(mut all) = self.compiled.write() {
            all.insert(uri.to_owned(), validator.clone());
        }
        validator
    }

    fn compile(&self, uri: &str) -> Result<Validator, String> {
        let prepare = || Registry::new().extend(self.files.clone())?.prepare();
        let registry = self.registry.get_or_init(|| prepare().map_err(|error| error.to_string())).as_ref()?;
        let file = uri.split('#').next().and_then(|file| self.files.get(file)).ok_or("it has no such file")?;
        let draft = Some(Draft::default().detect(file)).filter(|draft| *draft != Draft::Unknown).unwrap_or_default();
        let options = jsonschema::options_for::<Metered>().offline().with_registry(registry).with_draft(draft);
        let options = options.with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(MAX_BACKTRACKING));
        let options = options.with_keyword(list_keys::KEYWORD, list_keys::compile);
        options.build(&json!({"$ref": uri})).map_err(|error: ValidationError<'_>| error.to_string())
    }
}

fn verdict(validator: &Validator, value: &Value) -> Option<bool> {
    VERDICT.run(value, |view| validator.is_valid(view))
}

impl std::fmt::Debug for Bundle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.files.keys()).finish()
    }
}

/// Where a schema violates the meta-schema of its draft, and how.
pub fn meta_problem(schema: &Value) -> Option<Problem> {
    problems::of(&jsonschema::meta::validate(schema).err()?, schema).into_iter().next()
}
