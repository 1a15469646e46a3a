//! protovalidate's standard rules, as CEL that holds for a valid value. The ids and messages are protovalidate's.

use keelgen_support::cel::{Budget, Value, operators, protovalidate};

pub(super) struct Standard {
    pub id: String,
    pub expression: String,
    pub message: String,
}

/// Each row has the id, with `*` for any family, then the expression and the message. The first match applies.
const RULES: &[(&str, &str, &str)] = &[
    ("string.const", "this == rule", "must equal `%s`"),
    ("string.len", "size(this) == int(rule)", "must be %s characters"),
    ("string.min_len", "size(this) >= rule", "must be at least %s characters"),
    ("string.max_len", "size(this) <= rule", "must be at most %s characters"),
    ("string.len_bytes", "size(bytes(this)) == int(rule)", "must be %s bytes"),
    ("string.min_bytes", "size(bytes(this)) >= rule", "must be at least %s bytes"),
    ("string.max_bytes", "size(bytes(this)) <= rule", "must be at most %s bytes"),
    ("string.pattern", "this.matches(rule)", "does not match regex pattern `%s`"),
    ("string.prefix", "this.startsWith(rule)", "does not have prefix `%s`"),
    ("string.suffix", "this.endsWith(rule)", "does not have suffix `%s`"),
    ("string.contains", "this.contains(rule)", "does not contain substring `%s`"),
    ("string.not_contains", "!this.contains(rule)", "contains substring `%s`"),
    ("string.uri_ref", "!rule || this.isUriRef()", "must be a valid URI Reference"),
    ("string.strict", "true", ""),
    ("bytes.const", "this == rule", "must be %x"),
    ("bytes.len", "size(this) == int(rule)", "must be %s bytes"),
    ("bytes.min_len", "size(this) >= rule", "must be at least %s bytes"),
    ("bytes.max_len", "size(this) <= rule", "must be at most %s bytes"),
    ("bytes.pattern", "string(this).matches(rule)", "must match regex pattern `%s`"),
    ("bytes.prefix", "this.startsWith(rule)", "does not have prefix %x"),
    ("bytes.suffix", "this.endsWith(rule)", "does not have suffix %x"),
    ("bytes.contains", "this.contains(rule)", "does not contain %x"),
    ("enum.defined_only", "!rule || this in defined", "value must be one of the defined enum values"),
    ("repeated.min_items", "size(this) >= rule", "must contain at least %s item(s)"),
    ("repeated.max_items", "size(this) <= rule", "must contain no more than %s item(s)"),
    ("repeated.unique", "!rule || this.unique()", "repeated value must contain unique items"),
    ("map.min_pairs", "size(this) >= rule", "map must be at least %s entries"),
    ("map.max_pairs", "size(this) <= rule", "map must be at most %s entries"),
    ("any.in", "this.type_url in rule", "type URL must be in the allow list"),
    ("any.not_in", "!(this.type_url in rule)", "type URL must not be in the block list"),
    ("field_mask.const", "this.paths == rule.paths", "must equal paths %s"),
    (
        "field_mask.in",
        "this.paths.all(path, rule.exists(top, (path + '.').startsWith(top + '.')))",
        "must only contain paths in %s",
    ),
    (
        "field_mask.not_in",
        "!this.paths.exists(path, rule.exists(top, (path + '.').startsWith(top + '.')))",
        "must not contain any paths in %s",
    ),
    ("timestamp.lt_now", "!rule || this <= now", "must be less than now"),
    ("timestamp.gt_now", "!rule || this >= now", "must be greater than now"),
    ("timestamp.within", "this >= now - rule && this <= now + rule", "must be within %s of now"),
    ("*.const", "this == rule", "must equal %s"),
    ("*.in", "this in rule", "must be in list %s"),
    ("*.not_in", "!(this in rule)", "must not be in list %s"),
    ("*.finite", "!rule || (!this.isNan() && !this.isInf())", "must be finite"),
    ("*.example", "true", ""),
];

/// The flags that demand a format, each with its test and its name. An empty value violates a rule of its own.
const FORMATS: &[(&str, &str, &str)] = &[
    ("string.email", "this.isEmail()", "email address"),
    ("string.hostname", "this.isHostname()", "hostname"),
    ("string.ip", "this.isIp()", "IP address"),
    ("string.ipv4", "this.isIp(4)", "IPv4 address"),
    ("string.ipv6", "this.isIp(6)", "IPv6 address"),
    ("string.uri", "this.isUri()", "URI"),
    ("string.address", "this.isHostname() || this.isIp()", "hostname, or ip address"),
    ("string.uuid", "keelgen.isUuid(this)", "UUID"),
    ("string.tuuid", "this.matches('^[[:xdigit:]]{32}$')", "trimmed UUID"),
    ("string.ip_with_prefixlen", "this.isIpPrefix()", "IP prefix"),
    ("string.ipv4_with_prefixlen", "this.isIpPrefix(4)", "IPv4 address with prefix length"),
    ("string.ipv6_with_prefixlen", "this.isIpPrefix(6)", "IPv6 address with prefix length"),
    ("string.ip_prefix", "this.isIpPrefix(true)", "IP prefix"),
    ("string.ipv4_prefix", "this.isIpPrefix(4, true)", "IPv4 prefix"),
    ("string.ipv6_prefix", "this.isIpPrefix(6, true)", "IPv6 prefix"),
    ("string.host_and_port", "this.isHostAndPort(true)", "host (hostname or IP address) and port pair"),
    ("string.ulid", "this.matches('^[0-7][^[:^alnum:]ILOUilou]{25}$')", "ULID"),
    ("string.protobuf_fqn", r"this.matches(r'^[[:alpha:]_]\w*(\.[[:alpha:]_]\w*)*$')", "fully-qualified Protobuf name"),
    (
        "string.protobuf_dot_fqn",
        r"this.matches(r'^(\.[[:alpha:]_]\w*)+$')",
        "fully-qualified Protobuf name with a leading dot",
    ),
    ("bytes.ip", "size(this) in [4, 16]", "IP address"),
    ("bytes.ipv4", "size(this) == 4", "IPv4 address"),
    ("bytes.ipv6", "size(this) == 16", "IPv6 address"),
    ("bytes.uuid", "size(this) == 16", "UUID"),
];

/// Each bound's name, operator and description. The lower bounds come first.
const BOUNDS: [(&str, &str, &str); 4] = [
    ("gt", ">", "greater than"),
    ("gte", ">=", "greater than or equal to"),
    ("lt", "<", "less than"),
    ("lte", "<=", "less than or equal to"),
];

/// The checks for the field `name` of `all`, a message such as `StringRules`. Returns `None` if it is not standard.
pub(super) fn rules(family: &str, name: &str, all: &Value) -> Option<Vec<Standard>> {
    let (id, value) = (format!("{family}.{name}"), all.member(name)?);
    if let Some((_, test, format)) = FORMATS.iter().find(|(known, ..)| *known == id) {
        return Some(if value.to_bool() == Ok(true) { format_rules(&id, test, format) } else { Vec::new() });
    }
    if id == "string.well_known_regex" {
        return header_rules(value, all.member("strict").is_none_or(|it| it.to_bool() == Ok(true)));
    }
    if BOUNDS.iter().any(|(known, ..)| *known == name) {
        return Some(Vec::from_iter(range_rule(family, name, all)));
    }
    let (_, expression, message) =
        RULES.iter().find(|(known, ..)| *known == id || known.strip_prefix("*.") == Some(name))?;
    let message = formatted(message, value.member("paths").unwrap_or(value));
    Some(vec![Standard { id, expression: (*expression).to_owned(), message }])
}

fn formatted(template: &str, value: &Value) -> String {
    let arguments = Value::list([value.clone()]);
    protovalidate::format(&Budget::generous(), &template.into(), &arguments).unwrap_or_else(|_| template.to_owned())
}

fn format_rules(id: &str, test: &str, format: &str) -> Vec<Standard> {
    let (expression, message) = (format!("size(this) == 0 || {test}"), format!("must be a valid {format}"));
    let if_empty = format!("value is empty, which is not a valid {}", format.replace(" (hostname or IP address)", ""));
    vec![
        Standard { id: id.to_owned(), expression, message },
        Standard { id: format!("{id}_empty"), expression: "size(this) > 0".to_owned(), message: if_empty },
    ]
}

fn header_rules(kind: &Value, is_strict: bool) -> Option<Vec<Standard>> {
    let matches = |strict| format!("this.matches(r'^{}$')", if is_strict { strict } else { r"[^\x00\n\r]*" });
    Some(match kind {
        Value::Int(0) => Vec::new(),
        Value::Int(1) => {
            let test = matches(r":?[\w!#$%&\x27*+,.^|~`-]+");
            format_rules("string.well_known_regex.header_name", &test, "HTTP header name")
        }
        Value::Int(2) => {
            let (id, expression) = ("string.well_known_regex.header_value".to_owned(), matches(r"[\t[:^cntrl:]]*"));
            vec![Standard { id, expression, message: "must be a valid HTTP header value".to_owned() }]
        }
        _ => return None,
    })
}

/// Two bounds make one rule, which belongs to the lower. If they are in reverse order, the value must be outside them.
fn range_rule(family: &str, name: &str, all: &Value) -> Option<Standard> {
    let set: Vec<_> = BOUNDS.iter().filter_map(|bound| Some((bound, all.member(bound.0)?))).collect();
    set.first().filter(|((first, ..), _)| *first == name)?;
    let is_exclusive =
        matches!(set[..], [(_, lower), (_, upper)] if operators::less(&Budget::new(), upper, lower) == Ok(true));
    let (suffix, operator, word) = if is_exclusive { ("_exclusive", " || ", " or ") } else { ("", " && ", " and ") };
    let names: Vec<_> = set.iter().map(|((name, ..), _)| *name).collect();
    let tests: Vec<_> = set.iter().map(|((name, operator, _), _)| format!("this {operator} rules.{name}")).collect();
    let phrases: Vec<_> = set.iter().map(|((.., words), value)| formatted(&format!("{words} %s"), value)).collect();
    let guard = if matches!(family, "float" | "double") { "!this.isNan() && " } else { "" };
    Some(Standard {
        id: format!("{family}.{}{suffix}", names.join("_")),
        expression: format!("{guard}({})", tests.join(operator)),
        message: format!("must be {}", phrases.join(word)),
    })
}
