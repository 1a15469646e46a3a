//! What it takes to translate a config in one of Ignition's YAML languages.

use serde_json::{Map, Value, json};

use super::storage::simplified;
use crate::{Origin, Problems, yaml};

pub(super) const UNIT_TYPES: &str = "service socket device mount automount swap target path timer slice scope";

/// A mapping whose keys are taken out as they are read, so that the unknown ones remain.
pub(super) struct Section {
    pub path: String,
    pub entries: Map<String, Value>,
}

impl Section {
    fn take(&mut self, key: &str) -> (Value, String) {
        (self.entries.remove(key).unwrap_or_default(), self.path_of(key))
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.get(key).is_some_and(|value| !value.is_null())
    }

    pub fn path_of(&self, key: &str) -> String {
        if self.path.is_empty() { key.to_owned() } else { format!("{}.{key}", self.path) }
    }
}

pub(super) struct Translator<'a> {
    /// What messages call the config.
    pub language: &'static str,
    pub origin: &'a Origin,
    pub problems: &'a mut Problems,
}

/// Reading values of the right type.
impl Translator<'_> {
    pub fn error(&mut self, path: &str, message: &str) {
        let place = if path.is_empty() { format!("the {} is", self.language) } else { format!("`{path}`:") };
        self.problems.error(self.origin, format!("{place} {message}"));
    }

    /// The whole config, if it is YAML.
    pub fn root(&mut self, text: &str) -> Option<Section> {
        let value = yaml::parse(text).map_err(|error| self.error("", &format!("not YAML: {error}"))).ok()?;
        Some(self.section(value, String::new()))
    }

    fn section(&mut self, value: Value, path: String) -> Section {
        match value {
            Value::Object(entries) => return Section { path, entries },
            Value::Null => {}
            _ => self.error(&path, "not a mapping"),
        }
        Section { path, entries: Map::new() }
    }

    pub fn finish(&mut self, mut section: Section, read: impl Fn(&mut Self, &mut Section) -> Value) -> Value {
        let value = read(self, &mut section);
        for key in section.entries.keys() {
            self.error(&section.path_of(key), &format!("a {} has no such key; correct or remove it", self.language));
        }
        value
    }

    pub fn nested(
        &mut self,
        parent: &mut Section,
        key: &str,
        read: impl Fn(&mut Self, &mut Section) -> Value,
    ) -> Value {
        let (value, path) = parent.take(key);
        if value.is_null() {
            return value;
        }
        let section = self.section(value, path);
        self.finish(section, read)
    }

    pub fn list(
        &mut self,
        parent: &mut Section,
        key: &str,
        read: impl Fn(&mut Self, &mut Section) -> Value,
    ) -> Vec<Value> {
        let path = parent.path_of(key);
        let Value::Array(items) = self.typed(parent, key, "a list", Value::is_array) else { return Vec::new() };
        let item = |(index, item)| {
            let section = self.section(item, format!("{path}[{index}]"));
            self.finish(section, &read)
        };
        items.into_iter().enumerate().map(item).collect()
    }

    pub fn typed(&mut self, section: &mut Section, key: &str, kind: &str, fits: impl Fn(&Value) -> bool) -> Value {
        let (value, path) = section.take(key);
        if value.is_null() || fits(&value) {
            return value;
        }
        self.error(&path, &format!("must be {kind}"));
        Value::Null
    }

    pub fn text(&mut self, section: &mut Section, key: &str) -> Value {
        self.typed(section, key, "a string", Value::is_string)
    }

    pub fn flag(&mut self, section: &mut Section, key: &str) -> Value {
        self.typed(section, key, "true or false", Value::is_boolean)
    }

    pub fn number(&mut self, section: &mut Section, key: &str) -> Value {
        self.typed(section, key, "a whole number", Value::is_u64)
    }

    pub fn texts(&mut self, section: &mut Section, key: &str) -> Value {
        let fits = |value: &Value| value.as_array().is_some_and(|items| items.iter().all(Value::is_string));
        self.typed(section, key, "a list of strings", fits)
    }

    pub fn optional(&mut self, section: &mut Section, key: &str, kind: &str, fits: impl Fn(&str) -> bool) -> Value {
        self.typed(section, key, kind, |value| value.as_str().is_some_and(&fits))
    }

    pub fn required(&mut self, section: &mut Section, key: &str, kind: &str, fits: impl Fn(&str) -> bool) -> String {
        let (value, path) = section.take(key);
        let text = value.as_str().filter(|text| !text.is_empty() && fits(text));
        if text.is_none() {
            self.error(&path, &format!("must be {kind}"));
        }
        text.unwrap_or_default().to_owned()
    }

    pub fn name(&mut self, section: &mut Section, suffixes: &str) -> String {
        let has_suffix =
            |name: &str| name.rsplit_once('.').is_some_and(|(_, end)| suffixes.split(' ').any(|s| s == end));
        let ending = if suffixes.is_empty() { String::new() } else { format!(" that ends in one of: {suffixes}") };
        let fits = |name: &str| !name.contains('/') && (suffixes.is_empty() || has_suffix(name));
        self.required(section, "name", &format!("a name{ending}"), fits)
    }

    pub fn path(&mut self, section: &mut Section, key: &str) -> String {
        let fits = |path: &str| path.starts_with('/') && path.split('/').all(|part| part != "..");
        simplified(&self.required(section, key, "an absolute path without `..`", fits))
    }

    pub fn refuse(&mut self, section: &mut Section, key: &str, advice: &str) {
        let (value, path) = section.take(key);
        if !value.is_null() {
            self.error(&path, &format!("not supported; {advice}"));
        }
    }
}

/// The sections that the languages share.
impl Translator<'_> {
    pub fn timeouts(&mut self, s: &mut Section) -> Value {
        json!({"httpResponseHeaders": self.number(s, "http_response_headers"), "httpTotal": self.number(s, "http_total")})
    }

    pub fn raid(&mut self, s: &mut Section) -> Value {
        json!({
            "name": self.name(s, ""),
            "level": self.text(s, "level"),
            "devices": self.texts(s, "devices"),
            "spares": self.number(s, "spares"),
            "options": self.texts(s, "options"),
        })
    }

    /// What files, directories and links have in common.
    pub fn node(&mut self, s: &mut Section) -> Value {
        let account = |t: &mut Self, s: &mut Section| {
            if s.has("id") && s.has("name") {
                t.error(&s.path, "takes `id` or `name`, not both");
            }
            json!({"id": t.number(s, "id"), "name": t.text(s, "name")})
        };
        json!({
            "path": self.path(s, "path"),
            "overwrite": self.flag(s, "overwrite"),
            "user": self.nested(s, "user", account),
            "group": self.nested(s, "group", account),
        })
    }

    pub fn link(&mut self, s: &mut Section) -> Value {
        let mut node = self.node(s);
        node["target"] = self.required(s, "target", "a path", |_| true).into();
        node["hard"] = self.flag(s, "hard");
        node
    }

    pub fn user(&mut self, s: &mut Section) -> Value {
        json!({
            "name": self.name(s, ""),
            "passwordHash": self.text(s, "password_hash"),
            "sshAuthorizedKeys": self.texts(s, "ssh_authorized_keys"),
            "uid": self.number(s, "uid"),
            "gecos": self.text(s, "gecos"),
            "homeDir": self.text(s, "home_dir"),
            "noCreateHome": self.flag(s, "no_create_home"),
            "primaryGroup": self.text(s, "primary_group"),
            "groups": self.texts(s, "groups"),
            "noUserGroup": self.flag(s, "no_user_group"),
            "noLogInit": self.flag(s, "no_log_init"),
            "shell": self.text(s, "shell"),
            "system": self.flag(s, "system"),
        })
    }

    pub fn group(&mut self, s: &mut Section) -> Value {
        json!({
            "name": self.name(s, ""),
            "gid": self.number(s, "gid"),
            "passwordHash": self.text(s, "password_hash"),
            "system": self.flag(s, "system"),
        })
    }
}
