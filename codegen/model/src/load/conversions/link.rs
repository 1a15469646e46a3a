//! Finds each declared field in both schemas, and checks that its change fits their types.

use keelgen_support::conversion::Change;
use keelgen_support::document::Diagnostic;
use keelgen_support::structure::{JsonType, Structure};
use serde_json::Value;

use super::super::select::select;
use super::super::{finish, validations};
use super::file::{Action, Form};
use crate::cel::{self, Expect, Expression, Variable};
use crate::{NodeRef, Selector};

/// Positions in the arrays that hold something for each of the two versions.
pub(super) const OLD: usize = 0;
pub(super) const NEW: usize = 1;

/// An action, found in one kind.
pub(super) struct Field<'a> {
    /// The field's path from the root.
    pub path: Selector,
    /// The path in `for`, from which the action's `to` starts.
    pub base: Selector,
    pub action: &'a Action,
}

/// A field of the old version, and its counterpart in the new one.
pub(super) struct Link<'a> {
    /// Its path in each version that has it.
    pub paths: [Option<Selector>; 2],
    /// How its value changes on the way from each version. With none, the value is not carried over.
    pub changes: [Option<Change>; 2],
    pub action: &'a Action,
}

/// All that is declared for two versions of a kind.
pub(super) struct Links<'a> {
    pub roots: [NodeRef<'a>; 2],
    pub all: Vec<Link<'a>>,
    /// The defaults that an object gets on its way to each version.
    pub defaults: [Vec<(Selector, Value)>; 2],
    /// The expressions that read each version.
    pub expressions: [Vec<Expression>; 2],
}

impl<'a> Links<'a> {
    pub fn resolve(mut fields: Vec<Field<'a>>, roots: [NodeRef<'a>; 2]) -> Result<Self, Vec<Diagnostic>> {
        let mut links = Self { roots, all: Vec::new(), defaults: Default::default(), expressions: Default::default() };
        // A field moves with its parent, so parents come first.
        fields.sort_by_key(|field| field.path.0.len());
        let mut errors = Vec::new();
        for field in fields {
            match links.link(field) {
                Ok(link) => links.all.push(link),
                Err(error) => errors.push(error),
            }
        }
        errors.extend(links.all.iter().filter_map(|link| links.check_nesting(link).err()));
        if errors.is_empty() { Ok(links) } else { Err(errors) }
    }

    fn link(&mut self, Field { path, base, action }: Field<'a>) -> Result<Link<'a>, Diagnostic> {
        let place = &action.place;
        if path.0.first().is_none_or(|name| matches!(name.as_deref(), Some("apiVersion" | "kind" | "metadata"))) {
            return Err(place.error("an entry must be for a field outside `apiVersion`, `kind` and `metadata`"));
        }
        let mut link = Link { paths: [None, None], changes: [None, None], action };
        match path.follow(self.roots[OLD]) {
            None => link.paths[NEW] = Some(path),
            Some(_) if action.retired => link.paths[OLD] = Some(path),
            Some(old) => {
                let target =
                    action.to.as_ref().map_or_else(|| self.moved(&path), |to| base.join(&Selector::parse(to).0));
                let new = select(self.roots[NEW], &target).map_err(|why| {
                    let error = place.field("to").error(format!("the new version has no `{target}`{why}"));
                    error.help("name the field's new path with `to`, or say `retired: true`")
                })?;
                if self.moved(&innermost_item(&path)) != innermost_item(&target) || target.0.is_empty() {
                    return Err(place.error(format!("`{path}` can't move to `{target}`, as it must stay in its item")));
                }
                link.changes = self.changes(action, [&path, &target], [old, new])?;
                link.paths = [Some(path), Some(target)];
            }
        }
        self.add_default(&link)?;
        Ok(link)
    }

    /// The new path of a value that moves only because an object above it does.
    fn moved(&self, path: &Selector) -> Selector {
        let below = |link: &Link<'_>| match &link.paths {
            [Some(old), Some(new)] => Some((new.clone(), path.0.strip_prefix(old.0.as_slice())?)),
            _ => None,
        };
        // A field with several entries does not follow the first of them.
        let is_above = |(_, rest): &(Selector, &[Option<String>])| !rest.is_empty() || path.0.last() == Some(&None);
        let nearest = self.all.iter().filter_map(below).filter(is_above).min_by_key(|(_, rest)| rest.len());
        nearest.map_or_else(|| path.clone(), |(new, rest)| new.join(rest))
    }

    fn changes(
        &mut self,
        action: &Action,
        paths: [&Selector; 2],
        nodes: [NodeRef<'a>; 2],
    ) -> Result<[Option<Change>; 2], Diagnostic> {
        if action.is_computed() {
            return Ok([self.compile(action, OLD, paths[OLD])?, self.compile(action, NEW, paths[NEW])?]);
        }
        let changes = match action.form {
            Some(form) => {
                let reversed = || changes_of(form, nodes[NEW], nodes[OLD]).map(|[forth, back]| [back, forth]);
                let changes = changes_of(form, nodes[OLD], nodes[NEW]).or_else(reversed);
                changes.ok_or_else(|| action.place.field("as").error(format!("this needs {}", needs(form))))?
            }
            None if action.values.is_some() => replacements(action, nodes)?,
            None => [Change::None, Change::None],
        };
        Ok(changes.map(Some))
    }

    /// The change that the action's expression for this version makes, if it has one.
    fn compile(&mut self, action: &Action, source: usize, path: &Selector) -> Result<Option<Change>, Diagnostic> {
        let (key, text) = if source == OLD { ("expression", &action.expression) } else { ("back", &action.back) };
        let (place, root) = (action.place.field(key), self.roots[source]);
        let Some(text) = text else { return Ok(None) };
        let (Some(node), Some(parent)) = (path.follow(root), parent_of(path, root)) else {
            return Err(
                place.error("an expression must be for a property; use `map` on the list or map that holds this")
            );
        };
        let variables = [
            Variable { name: "self", node, optional: false },
            Variable { name: "parent", node: parent, optional: false },
        ];
        let compiled = cel::compile(text, &variables, Expect::Any);
        self.expressions[source].push(compiled.map_err(|error| validations::invalid(text, &error, &place))?);
        Ok(Some(Change::Computed(self.expressions[source].len() - 1)))
    }

    /// A default is for each version that requires the field, or that is the only one to have it.
    fn add_default(&mut self, link: &Link<'_>) -> Result<(), Diagnostic> {
        let Some(default) = &link.action.default else { return Ok(()) };
        let (place, mut is_used) = (link.action.place.field("default"), false);
        for version in [OLD, NEW] {
            let (root, Some(path)) = (self.roots[version], &link.paths[version]) else { continue };
            let (Some(parent), Some(Some(name))) = (parent_of(path, root), path.0.last()) else { continue };
            if parent.required.contains(name) || link.paths[1 - version].is_none() {
                if parent.property(name).is_none_or(|node| !finish::fits(node, default)) {
                    return Err(place.error(format!("this default does not fit the schema of `{path}`")));
                }
                self.defaults[version].push((path.clone(), default.clone()));
                is_used = true;
            }
        }
        if is_used {
            Ok(())
        } else {
            Err(place.error("this default has no effect, as neither version requires the field"))
        }
    }

    /// A value whose form changes is converted as a whole, so no entry for a part of it could apply.
    fn check_nesting(&self, link: &Link<'_>) -> Result<(), Diagnostic> {
        for outer in self.all.iter().filter(|it| it.changes.iter().flatten().any(|change| *change != Change::None)) {
            for version in [OLD, NEW] {
                if let (Some(inner), Some(outer)) = (&link.paths[version], &outer.paths[version])
                    && inner.0.len() > outer.0.len()
                    && inner.0.starts_with(&outer.0)
                    && link.paths[OLD].is_some()
                {
                    let message = format!("`{inner}` is inside `{outer}`, which is converted as a whole");
                    return Err(link.action.place.error(message).help("convert all of it with an `expression`"));
                }
            }
        }
        Ok(())
    }
}

/// The path up to its last `[]`.
fn innermost_item(path: &Selector) -> Selector {
    Selector(path.0[..path.0.iter().rposition(Option::is_none).map_or(0, |position| position + 1)].to_vec())
}

/// The object that holds the value at `path`, if that is a property.
fn parent_of<'a>(path: &Selector, root: NodeRef<'a>) -> Option<NodeRef<'a>> {
    let (Some(_), parent) = path.0.split_last()? else { return None };
    Selector(parent.to_vec()).follow(root)
}

/// The changes there and back, if `to` is `from` in the given form.
pub(super) fn changes_of(form: Form, from: NodeRef<'_>, to: NodeRef<'_>) -> Option<[Change; 2]> {
    let has_type = |node: Option<NodeRef<'_>>, wanted| node.is_some_and(|node| node.json_type == wanted);
    match form {
        Form::NameValueList => {
            let (values, item) = (from.values()?, to.items()?);
            (has_type(item.property("name"), JsonType::String) && has_type(item.property("value"), values.json_type))
                .then_some([Change::MapToList, Change::ListToMap])
        }
        Form::Seconds => {
            let is_short = to.format.as_deref() == Some("int32");
            let change = if is_short { Change::DurationToSeconds32 } else { Change::DurationToSeconds64 };
            (from.json_type == JsonType::String && to.json_type == JsonType::Integer)
                .then_some([change, Change::SecondsToDuration])
        }
        Form::List => has_type(to.items(), from.json_type).then_some([Change::ValueToList, Change::ListToValue]),
    }
}

fn needs(form: Form) -> &'static str {
    match form {
        Form::NameValueList => "a map in one version, and in the other a list of `{name, value}` with the same values",
        Form::Seconds => "a string in one version, and an integer in the other",
        Form::List => "a value in one version, and a list of such values in the other",
    }
}

fn replacements(action: &Action, nodes: [NodeRef<'_>; 2]) -> Result<[Change; 2], Diagnostic> {
    let (place, values) = (action.place.field("values"), action.values.clone().unwrap_or_default());
    if nodes.iter().any(|node| node.json_type != JsonType::String) {
        return Err(place.error("`values` needs a string in both versions"));
    }
    let lists = |version: usize, text: &str| nodes[version].keywords.allowed().iter().any(|it| it == text);
    let refuses = |version: usize, text: &str| !nodes[version].keywords.allowed().is_empty() && !lists(version, text);
    let (mut forth, mut back) = (Vec::new(), Vec::new());
    for (old, new) in &values {
        if refuses(OLD, old) {
            return Err(place.field(old).error(format!("`{old}` is not a value of the old version")));
        }
        let Some(new) = new else { continue };
        if refuses(NEW, new) {
            return Err(place.field(old).error(format!("`{new}` is not a value of the new version")));
        }
        forth.push((old.clone(), new.clone()));
        // A value that both versions have stays as it is on the way back.
        if !lists(OLD, new) || values.contains_key(new) {
            back.push((new.clone(), old.clone()));
        }
    }
    Ok([Change::Replace(forth), Change::Replace(back)])
}
