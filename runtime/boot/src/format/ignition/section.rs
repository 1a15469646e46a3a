//! Reads the sections of a Butane config or a Container Linux Config, and reports their errors.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::storage::simplified;
use crate::{Origin, Problems, yaml};

pub(super) const UNIT_TYPES: &str = "service socket device mount automount swap target path timer slice scope";

/// A YAML mapping. Keys are removed as they are read, so any that remain are unknown.
pub(super) struct Section<'a> {
    pub path: String,
    pub entries: Map<String, Value>,
    /// The name of the config's language, for messages.
    language: &'static str,
    origin: &'a Origin,
    problems: &'a mut Problems,
}

impl<'a> Section<'a> {
    /// The whole config, if it is YAML.
    pub fn root(language: &'static str, text: &str, origin: &'a Origin, problems: &'a mut Problems) -> Option<Self> {
        let mut root = Self { path: String::new(), entries: Map::new(), language, origin, problems };
        let value = yaml::parse(text).map_err(|error| root.error("", &format!("not YAML: {error}"))).ok()?;
        Some(root.with_entries(value))
    }

    fn child(&mut self, key: &str, value: Value) -> Section<'_> {
        let (path, language, origin) = (self.path_of(key), self.language, self.origin);
        Section { path, entries: Map::new(), language, origin, problems: self.problems }.with_entries(value)
    }

    fn with_entries(mut self, value: Value) -> Self {
        match value {
            Value::Object(entries) => self.entries = entries,
            Value::Null => {}
            _ => self.error("", "not a mapping"),
        }
        self
    }

    fn path_of(&self, key: &str) -> String {
        let separator = if self.path.is_empty() || key.is_empty() { "" } else { "." };
        format!("{}{separator}{key}", self.path)
    }

    /// Reports an error at `key`, or at the section itself if `key` is empty.
    pub fn error(&mut self, key: &str, message: &str) {
        let path = self.path_of(key);
        let place = if path.is_empty() { format!("the {} is", self.language) } else { format!("`{path}`:") };
        self.problems.error(self.origin, format!("{place} {message}"));
    }

    fn take(&mut self, key: &str) -> Value {
        self.entries.remove(key).unwrap_or_default()
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.get(key).is_some_and(|value| !value.is_null())
    }

    /// Calls `read`, and then reports the keys that it did not take.
    pub fn finish(mut self, read: impl Fn(&mut Section<'_>) -> Value) -> Value {
        let value = read(&mut self);
        for key in std::mem::take(&mut self.entries).keys() {
            self.error(key, &format!("a {} has no such key; correct or remove it", self.language));
        }
        value
    }

    pub fn nested(&mut self, key: &str, read: impl Fn(&mut Section<'_>) -> Value) -> Value {
        let value = self.take(key);
        if value.is_null() { value } else { self.child(key, value).finish(read) }
    }

    pub fn list(&mut self, key: &str, read: impl Fn(&mut Section<'_>) -> Value) -> Vec<Value> {
        let Value::Array(items) = self.typed(key, "a list", Value::is_array) else { return Vec::new() };
        let item = |(index, item)| self.child(&format!("{key}[{index}]"), item).finish(&read);
        items.into_iter().enumerate().map(item).collect()
    }

    /// Reads a list in which no two entries have the same value for `identity`.
    pub fn distinct(&mut self, key: &str, identity: &str, read: impl Fn(&mut Section<'_>) -> Value) -> Vec<Value> {
        let entries = self.list(key, read);
        let mut seen = BTreeSet::new();
        for (index, entry) in entries.iter().enumerate() {
            if entry[identity].as_str().is_some_and(|name| !name.is_empty() && !seen.insert(name)) {
                self.error(&format!("{key}[{index}].{identity}"), "an earlier entry has the same value");
            }
        }
        entries
    }

    pub fn typed(&mut self, key: &str, kind: &str, fits: impl Fn(&Value) -> bool) -> Value {
        let value = self.take(key);
        if value.is_null() || fits(&value) {
            return value;
        }
        self.error(key, &format!("must be {kind}"));
        Value::Null
    }

    pub fn text(&mut self, key: &str) -> Value {
        self.typed(key, "a string", Value::is_string)
    }

    pub fn flag(&mut self, key: &str) -> Value {
        self.typed(key, "true or false", Value::is_boolean)
    }

    pub fn number(&mut self, key: &str) -> Value {
        self.typed(key, "a whole number", Value::is_u64)
    }

    pub fn texts(&mut self, key: &str) -> Value {
        let fits = |value: &Value| value.as_array().is_some_and(|items| items.iter().all(Value::is_string));
        self.typed(key, "a list of strings", fits)
    }

    pub fn optional(&mut self, key: &str, kind: &str, fits: impl Fn(&str) -> bool) -> Value {
        self.typed(key, kind, |value| value.as_str().is_some_and(&fits))
    }

    pub fn required(&mut self, key: &str, kind: &str, fits: impl Fn(&str) -> bool) -> String {
        let value = self.take(key);
        let text = value.as_str().filter(|text| !text.is_empty() && fits(text));
        if text.is_none() {
            self.error(key, &format!("must be {kind}"));
        }
        text.unwrap_or_default().to_owned()
    }

    pub fn name(&mut self, suffixes: &str) -> String {
        let has_suffix =
            |name: &str| name.rsplit_once('.').is_some_and(|(_, end)| suffixes.split(' ').any(|s| s == end));
        let ending = if suffixes.is_empty() { String::new() } else { format!(" that ends in one of: {suffixes}") };
        let fits = |name: &str| !name.contains('/') && (suffixes.is_empty() || has_suffix(name));
        self.required("name", &format!("a name{ending}"), fits)
    }

    pub fn path(&mut self, key: &str) -> String {
        let fits = |path: &str| path.starts_with('/') && path.split('/').all(|part| part != "..");
        simplified(&self.required(key, "an absolute path without `..`", fits))
    }

    pub fn refuse(&mut self, key: &str, advice: &str) {
        if !self.take(key).is_null() {
            self.error(key, &format!("not supported; {advice}"));
        }
    }
}

/// The sections that the languages share.
impl Section<'_> {
    pub fn timeouts(&mut self) -> Value {
        json!({"httpResponseHeaders": self.number("http_response_headers"), "httpTotal": self.number("http_total")})
    }

    pub fn raid(&mut self) -> Value {
        json!({
            "name": self.name(""),
            "level": self.text("level"),
            "devices": self.texts("devices"),
            "spares": self.number("spares"),
            "options": self.texts("options"),
        })
    }

    /// What files, directories and links have in common.
    pub fn node(&mut self) -> Value {
        let account = |s: &mut Section<'_>| {
            if s.has("id") && s.has("name") {
                s.error("", "takes `id` or `name`, not both");
            }
            json!({"id": s.number("id"), "name": s.text("name")})
        };
        json!({
            "path": self.path("path"),
            "overwrite": self.flag("overwrite"),
            "user": self.nested("user", account),
            "group": self.nested("group", account),
        })
    }

    pub fn link(&mut self) -> Value {
        let mut node = self.node();
        node["target"] = self.required("target", "a path", |_| true).into();
        node["hard"] = self.flag("hard");
        node
    }

    pub fn user(&mut self) -> Value {
        json!({
            "name": self.name(""),
            "passwordHash": self.text("password_hash"),
            "sshAuthorizedKeys": self.texts("ssh_authorized_keys"),
            "uid": self.number("uid"),
            "gecos": self.text("gecos"),
            "homeDir": self.text("home_dir"),
            "noCreateHome": self.flag("no_create_home"),
            "primaryGroup": self.text("primary_group"),
            "groups": self.texts("groups"),
            "noUserGroup": self.flag("no_user_group"),
            "noLogInit": self.flag("no_log_init"),
            "shell": self.text("shell"),
            "system": self.flag("system"),
        })
    }

    pub fn group(&mut self) -> Value {
        json!({
            "name": self.name(""),
            "gid": self.number("gid"),
            "passwordHash": self.text("password_hash"),
            "system": self.flag("system"),
        })
    }
}
