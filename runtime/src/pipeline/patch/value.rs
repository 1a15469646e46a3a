//! Computes the value of an operation, or the condition of a patch.

use keelgen_boot::{Origin, Problems, yaml};
use keelgen_gotemplate::{Dialect, Template};
use keelgen_support::{Path, Step};
use serde_json::Value;

use super::variables::{BUILTIN, Definitions, Scope};

/// What a Go template prints for a variable that is not set.
const NO_VALUE: &str = "<no value>";

const BUILTIN_PARTS: [&str; 4] = ["cluster", "controlPlane", "machineDeployment", "machinePool"];

/// Where a value comes from.
pub(super) enum Source<'a> {
    Literal(&'a Value),
    /// The name of a variable, and a path in it.
    Variable(String, Path),
    Template(Box<Template>, &'a str),
    /// A template that only Cluster API can evaluate, and the reason.
    Unsupported(String),
}

pub(super) struct Evaluated {
    pub value: Value,
    /// Where the user wrote the value, if it is a copy.
    pub original: Option<Origin>,
    /// Whether it may be secret.
    pub secret: bool,
}

impl<'a> Source<'a> {
    pub fn template(text: &'a str) -> Result<Self, String> {
        match Template::parse(text, Dialect::Patch) {
            Ok(template) => Ok(Self::Template(Box::new(template), text)),
            Err(error) if error.is_unsupported() => Ok(Self::Unsupported(error.to_string())),
            Err(error) => Err(error.to_string()),
        }
    }

    /// `text` is a name, or a path such as `a.b[0].c`.
    pub fn variable(text: &str, definitions: &Definitions) -> Result<Self, String> {
        let mut steps = Vec::new();
        for segment in text.split('.') {
            let (name, index) = segment.strip_suffix(']').and_then(|it| it.split_once('[')).unzip();
            steps.push(Step::Field(name.unwrap_or(segment).to_owned()));
            let index = index.map(str::parse).transpose().map_err(|_| format!("`{segment}` has no valid index"))?;
            steps.extend(index.map(Step::Index));
        }
        let name = steps.remove(0).name().unwrap_or_default().to_owned();
        if name != BUILTIN {
            definitions.check_name(&name)?;
        } else if steps.iter().any(|step| step.name().is_none()) {
            return Err("a builtin variable can't have an index; use a template".to_owned());
        } else if steps.first().and_then(Step::name).is_some_and(|name| !BUILTIN_PARTS.contains(&name)) {
            return Err(format!("the builtin variables are {}", BUILTIN_PARTS.join(", ")));
        }
        Ok(Self::Variable(name, Path(steps)))
    }

    /// The variables that it reads, as a message names them after the patch.
    pub fn describe(&self) -> String {
        let names: Vec<_> = self.names().map(|name| format!("{name:?}")).collect();
        match names.as_slice() {
            [] => String::new(),
            [name] => format!(" with the variable {name}"),
            _ => format!(" with the variables {}", names.join(", ")),
        }
    }

    fn names(&self) -> Box<dyn Iterator<Item = &String> + '_> {
        match self {
            Self::Variable(name, _) => Box::new([name].into_iter()),
            Self::Template(template, _) => Box::new(template.keys().iter()),
            Self::Literal(_) | Self::Unsupported(_) => Box::new([].into_iter()),
        }
    }

    /// `origin` is the place of this source.
    pub fn evaluate(&self, scope: &Scope, origin: &Origin, problems: &mut Problems) -> Result<Evaluated, String> {
        let mut secret = self.names().any(|name| scope.variables.get(name).is_some_and(|given| given.origin.secret));
        let (value, original) = match self {
            Self::Literal(value) => ((*value).clone(), Some(origin.clone())),
            Self::Variable(name, path) => {
                let given = scope.variables.get(name).ok_or("the Cluster does not set the variable")?;
                let value = path.find(&given.value).ok_or_else(|| format!("the variable has no value at `{path}`"))?;
                (value.clone(), given.origin.document.map(|_| given.origin.at(path)))
            }
            Self::Template(template, text) => {
                if text.contains(".cluster.uid") && scope.variables[BUILTIN].value["cluster"]["uid"].is_null() {
                    return Err("only an API server knows the Cluster's UID; set its metadata.uid".to_owned());
                }
                let output = template.render(&scope.data).map_err(|error| scope.redacted(&error.to_string()))?;
                secret |= scope.redacted(&output) != output;
                let reason = |error| if secret { String::new() } else { format!(": {error}") };
                let value = yaml::parse(&output).map_err(|error| format!("its output is not YAML{}", reason(error)))?;
                if output.contains(NO_VALUE) && origin.path.0.last().and_then(Step::name) != Some("enabledIf") {
                    let variables = self.describe();
                    problems.warn(origin, format!("this template{variables} prints {NO_VALUE} for what is not set"));
                }
                (value, None)
            }
            Self::Unsupported(reason) => return Err(reason.clone()),
        };
        Ok(Evaluated { value, original, secret })
    }
}
