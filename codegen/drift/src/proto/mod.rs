//! Compares protobuf definitions. Each level fails the same changes as `buf breaking`, and findings name buf's rules.

mod enums;
mod fields;
mod protovalidate;
mod rules;
pub(crate) mod trial;
mod witness;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use keelgen_emit::outline::proto_type;
use keelgen_model::proto::Protos;
use keelgen_support::document::Location;
use prost_reflect::{
    EnumDescriptor, ExtensionDescriptor, FileDescriptor, MessageDescriptor, MethodDescriptor, ServiceDescriptor,
};
use serde_json::{Value, json};

use crate::finding::transition;
use crate::side::Side;
use crate::{Class, Finding, RustChange, RustImpact};

/// Which of protobuf's encodings must keep working.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ProtoLevel {
    /// Both the binary and JSON encodings
    #[value(alias = "wire_json")]
    #[default]
    WireJson,
    /// Only the binary encoding
    Wire,
}

/// A definition, its file, and the set of files that it was compiled with.
struct Found<'a, T> {
    it: T,
    file: FileDescriptor,
    within: &'a Protos,
}

impl<T> Found<'_, T> {
    fn locate(&self, path: &[i32]) -> Option<Location> {
        self.within.locate(&self.file, path)
    }

    fn is_own(&self) -> bool {
        self.within.is_named(&self.file)
    }
}

/// The definitions of one side, by their full names.
#[derive(Default)]
struct Index<'a> {
    messages: BTreeMap<String, Found<'a, MessageDescriptor>>,
    enums: BTreeMap<String, Found<'a, EnumDescriptor>>,
    services: BTreeMap<String, Found<'a, ServiceDescriptor>>,
    methods: BTreeMap<String, Found<'a, MethodDescriptor>>,
    /// By the message that they extend, and their number.
    extensions: BTreeMap<String, Found<'a, ExtensionDescriptor>>,
}

impl<'a> Index<'a> {
    fn of(side: &'a Side, rename: impl Fn(&FileDescriptor, &str) -> String) -> Self {
        let mut index = Self::default();
        for within in side.protos() {
            macro_rules! add {
                ($map:ident, $all:expr, $key:expr) => {
                    for it in $all {
                        let file = it.parent_file();
                        if within.is_named(&file) || !file.name().starts_with("google/protobuf/") {
                            index.$map.insert($key(&it, &file), Found { it, file, within });
                        }
                    }
                };
            }
            let (pool, services) = (&within.pool, || within.pool.services());
            add!(messages, pool.all_messages().filter(|it| !it.is_map_entry()), |it: &MessageDescriptor, file| rename(
                file,
                it.full_name()
            ));
            add!(enums, pool.all_enums(), |it: &EnumDescriptor, file| rename(file, it.full_name()));
            add!(services, services(), |it: &ServiceDescriptor, file| rename(file, it.full_name()));
            let methods = services().flat_map(|service| service.methods().collect::<Vec<_>>());
            add!(methods, methods, |it: &MethodDescriptor, file| rename(file, it.full_name()));
            add!(extensions, pool.all_extensions(), |it: &ExtensionDescriptor, _| {
                let extended = it.containing_message();
                format!("{}.{}", rename(&extended.parent_file(), extended.full_name()), it.number())
            });
        }
        index
    }
}

struct Comparison {
    level: ProtoLevel,
    /// The new package of each old file whose package changed.
    moved: HashMap<String, String>,
    /// The definitions that have been reported as removed or added.
    lone: HashSet<String>,
    findings: Vec<Finding>,
}

/// The buf rules that a change violates at the `wire` and `wire-json` levels.
#[derive(Clone, Copy, Default)]
struct Fails<'a> {
    wire: &'a [&'static str],
    wire_json: &'a [&'static str],
}

impl<'a> Fails<'a> {
    fn both(rules: &'a [&'static str]) -> Self {
        Self { wire: rules, wire_json: rules }
    }

    fn json(rules: &'a [&'static str]) -> Self {
        Self { wire: &[], wire_json: rules }
    }
}

pub(crate) fn compare(old: &Side, new: &Side, level: ProtoLevel) -> Vec<Finding> {
    let mut comparison = Comparison { level, moved: HashMap::new(), lone: HashSet::new(), findings: Vec::new() };
    comparison.packages(old, new);
    let was = Index::of(old, |file, name| comparison.new_name(file, name));
    let is = Index::of(new, |_, name| name.to_owned());
    comparison.each("message", &was.messages, &is.messages, MessageDescriptor::path, Comparison::message);
    comparison.each("enum", &was.enums, &is.enums, EnumDescriptor::path, Comparison::enumeration);
    comparison.each("service", &was.services, &is.services, ServiceDescriptor::path, |_, _, _| {});
    comparison.each("RPC", &was.methods, &is.methods, MethodDescriptor::path, Comparison::method);
    comparison.each("extension", &was.extensions, &is.extensions, ExtensionDescriptor::path, Comparison::extension);
    comparison.findings.into_iter().chain(rules::compare(old, new)).chain(protovalidate::compare(old, new)).collect()
}

impl Comparison {
    fn report(&mut self, mut finding: Finding, fails: Fails<'_>) -> &mut Finding {
        finding.buf_rules = if self.level == ProtoLevel::Wire { fails.wire } else { fails.wire_json }.to_vec();
        finding.breaking = !finding.buf_rules.is_empty();
        self.findings.push_mut(finding)
    }

    /// The full name of an old definition after any change to its file's package.
    fn new_name(&self, file: &FileDescriptor, full_name: &str) -> String {
        let Some(package) = self.moved.get(file.name()) else { return full_name.to_owned() };
        let local = full_name.strip_prefix(file.package_name()).unwrap_or(full_name).trim_start_matches('.');
        format!("{package}.{local}").trim_start_matches('.').to_owned()
    }

    fn packages(&mut self, old: &Side, new: &Side) {
        let (was, is) = (own_files(old), own_files(new));
        let are_alone = was.len() == 1 && is.len() == 1;
        for (old, _, path) in &was {
            let same_name: Vec<_> = is.iter().filter(|(.., other)| are_alone || other == path).collect();
            let is_kept = same_name.iter().any(|(new, ..)| new.package_name() == old.package_name());
            if let Some((new, within, path)) = same_name.first().filter(|_| !is_kept) {
                self.moved.insert(old.name().to_owned(), new.package_name().to_owned());
                let (was, is) = (json!(old.package_name()), json!(new.package_name()));
                let text = transition("the package", &was, &is);
                let finding = Finding::new(Class::ProtoPackageChanged, &path.to_string_lossy(), "package", text);
                // If the package statement was removed, point at the file instead.
                let place = within.locate(new, &[2]).or_else(|| within.locate(new, &[]));
                let finding = self.report(finding.values(was, is).at(place), Fails::both(&["FILE_SAME_PACKAGE"]));
                breaks_rust(finding, "the file's types move to another module".to_owned());
            }
        }
    }

    /// Compares the definitions of one kind. A definition that is added or removed with its parent is not reported.
    fn each<'a, T>(
        &mut self,
        what: &str,
        old: &BTreeMap<String, Found<'a, T>>,
        new: &BTreeMap<String, Found<'a, T>>,
        path: fn(&T) -> &[i32],
        compare: fn(&mut Self, &Found<'a, T>, &Found<'a, T>),
    ) {
        let lone = |class, name: &str, found: &Found<'a, T>, verb| {
            Finding::new(class, name, name, format!("the {what} {verb}")).at(found.locate(path(&found.it)))
        };
        for (name, was) in old {
            match new.get(name) {
                Some(is) => compare(self, was, is),
                None if was.is_own() && self.claim(name) => {
                    let finding =
                        self.report(lone(Class::ProtoDefinitionRemoved, name, was, "was removed"), Fails::default());
                    if matches!(what, "message" | "enum") {
                        breaks_rust(finding, format!("`{}` was removed", proto_type(name)));
                    } else {
                        finding.behaviour = true;
                    }
                }
                None => {}
            }
        }
        for (name, is) in new.iter().filter(|(name, is)| is.is_own() && !old.contains_key(*name)) {
            if self.claim(name) {
                self.report(lone(Class::ProtoDefinitionAdded, name, is, "is new"), Fails::default());
            }
        }
    }

    /// Records that a definition was added or removed. Returns false if an enclosing definition was already reported.
    fn claim(&mut self, name: &str) -> bool {
        let is_outermost = name.match_indices('.').all(|(end, _)| !self.lone.contains(&name[..end]));
        if is_outermost {
            self.lone.insert(name.to_owned());
        }
        is_outermost
    }

    fn method(&mut self, old: &Found<'_, MethodDescriptor>, new: &Found<'_, MethodDescriptor>) {
        let signature = |method: &MethodDescriptor, name: &dyn Fn(MessageDescriptor) -> String| {
            let idempotency = method.method_descriptor_proto().options.clone().unwrap_or_default().idempotency_level();
            [
                ("request", "RPC_SAME_REQUEST_TYPE", json!(name(method.input()))),
                ("response", "RPC_SAME_RESPONSE_TYPE", json!(name(method.output()))),
                ("clientStreaming", "RPC_SAME_CLIENT_STREAMING", json!(method.is_client_streaming())),
                ("serverStreaming", "RPC_SAME_SERVER_STREAMING", json!(method.is_server_streaming())),
                ("idempotency", "RPC_SAME_IDEMPOTENCY_LEVEL", json!(idempotency.as_str_name())),
            ]
        };
        let before = signature(&old.it, &|message| self.new_name(&message.parent_file(), message.full_name()));
        let after = signature(&new.it, &|message| message.full_name().to_owned());
        let (mut texts, mut rules, mut old_parts, mut new_parts) = (Vec::new(), Vec::new(), json!({}), json!({}));
        for ((part, rule, was), (.., is)) in before.into_iter().zip(after).filter(|(was, is)| was != is) {
            texts.push(transition(part, &was, &is));
            rules.push(rule);
            (old_parts[part], new_parts[part]) = (was, is);
        }
        if !rules.is_empty() {
            let service = new.it.parent_service().full_name();
            let finding =
                Finding::new(Class::ProtoRpcSignatureChanged, service, new.it.full_name(), texts.join(", and "));
            self.report(finding.values(old_parts, new_parts).at(new.locate(new.it.path())), Fails::both(&rules));
        }
    }

    /// Reports the numbers and names that a message or enum no longer reserves.
    fn reservations(&mut self, name: &str, [old, new]: [Reserved; 2], rule: &'static str, at: Option<Location>) {
        let ranges = old.numbers.iter().filter(|range| !new.covers(range));
        let show = |start: i64, end: i64| if start == end { json!(start) } else { json!(format!("{start} to {end}")) };
        let mut lost: Vec<_> = ranges.map(|it| show(*it.start(), *it.end())).collect();
        lost.extend(old.names.iter().filter(|name| !new.names.contains(name)).map(|name| json!(name)));
        for lost in lost {
            let path = format!("{name}.reserved[{lost}]");
            let finding =
                Finding::new(Class::ProtoReservationRemoved, name, &path, format!("{lost} is no longer reserved"));
            self.report(finding.values(lost, Value::Null).at(at.clone()), Fails::both(&[rule]));
        }
    }

    /// Reports a message or an enum that no longer promises a JSON form.
    fn syntax<T>(&mut self, sides: [(&Found<'_, T>, &str); 2], rule: &'static str, at: Option<Location>) {
        if sides.map(|(side, name)| side.within.editions.allows_json(&side.file, name)) != [true, false] {
            return;
        }
        let (what, [was, is]) = match sides.iter().any(|(side, _)| side.within.editions.has(&side.file)) {
            true => ("json_format", ["ALLOW", "LEGACY_BEST_EFFORT"]),
            false => ("the syntax", ["proto3", "proto2"]),
        };
        let [_, (_, name)] = sides;
        let finding = Finding::new(Class::ProtoSyntaxChanged, name, name, format!("{what} changed from {was} to {is}"));
        self.report(finding.values(was, is).at(at), Fails::json(&[rule]));
    }
}

/// The files that the user passed, each with its path relative to the folder that was passed.
fn own_files(side: &Side) -> Vec<(FileDescriptor, &Protos, &PathBuf)> {
    let mut files = Vec::new();
    for (unit, within) in side.units.iter().filter_map(|unit| Some((unit, unit.protos.as_ref()?))) {
        let path_of =
            |file: &FileDescriptor| unit.proto_paths.get(within.locate(file, &[])?.file().trim_start_matches("./"));
        files.extend(within.pool.files().filter_map(|file| path_of(&file).map(|path| (file, within, path))));
    }
    files
}

/// The numbers and names that a message or an enum may not use.
struct Reserved {
    numbers: Vec<RangeInclusive<i64>>,
    names: Vec<String>,
}

impl Reserved {
    fn covers(&self, range: &RangeInclusive<i64>) -> bool {
        let mut next = *range.start();
        while let Some(found) = self.numbers.iter().find(|reserved| reserved.contains(&next)) {
            next = found.end() + 1;
        }
        next > *range.end()
    }

    /// The rules that a removal violates at each level, because its number or its name is not reserved.
    fn unmet<'a>(&self, number: i64, names: &[&str], rules: &'a [&'static str; 2]) -> Fails<'a> {
        let (for_number, for_name) = rules.split_at(1);
        let has_free_name = names.iter().any(|name| !self.names.iter().any(|reserved| reserved == name));
        match (self.covers(&(number..=number)), has_free_name) {
            (true, false) => Fails::default(),
            (true, true) => Fails::json(for_name),
            (false, false) => Fails::both(for_number),
            (false, true) => Fails { wire: for_number, wire_json: rules },
        }
    }
}

fn breaks_rust(finding: &mut Finding, message: String) {
    finding.rust.push(RustChange { impact: RustImpact::Breaks, message });
}

fn extends_rust(finding: &mut Finding, message: String) {
    finding.rust.push(RustChange { impact: RustImpact::Literals, message });
}
