//! The table of all operators and functions. The type checker reads the signatures, the run-time validator calls the
//! function pointers, and generated code calls the same functions by path.

use std::borrow::Cow;

use keelgen_support::cel::{
    Budget, Error, Result, Value, access, convert, formats, interpolate, lists, net, operators, optionals,
    protovalidate, quantity, regex, semver, strings, time, url,
};
use keelgen_support::pattern::Pattern;

/// A function in `keelgen_support::cel`, and the CEL signatures that it implements.
#[derive(derive_more::Debug)]
#[debug("{}", path.join("::"))]
pub struct Function {
    /// Its path in `keelgen_support::cel`: the module, and the name.
    pub path: [&'static str; 2],
    /// Whether its first parameter is the budget. The others are references.
    pub takes_budget: bool,
    /// The type in its `Result`.
    pub returns: Returns,
    /// Calls it.
    pub call: fn(&Budget, &[Argument<'_>]) -> Result<Value>,
    pub(super) signatures: &'static [&'static str],
    #[cfg(test)]
    pub(super) arity: usize,
}

/// The Rust type that a function returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    /// `bool`.
    Bool,
    /// `i64`.
    Int,
    /// `f64`.
    Double,
    /// `String`.
    String,
    /// `Value`.
    Value,
}

/// What a function is called with.
#[derive(Clone, Debug)]
pub enum Argument<'a> {
    /// The value of an expression.
    Value(Cow<'a, Value>),
    /// A constant pattern.
    Pattern(&'a Pattern),
}

impl Function {
    pub(super) fn takes_time_zone(&self) -> bool {
        self.path[0] == "time" && self.path[1].ends_with("_in")
    }

    /// The variant of this function that takes a precompiled pattern as its second argument.
    pub(super) fn with_compiled_pattern(&self) -> Option<&'static Self> {
        let [module, name] = self.path;
        COMPILED.iter().find(|other| other.path[0] == module && other.path[1].strip_suffix("_compiled") == Some(name))
    }
}

/// Each row reads `signatures => module::function(parameters) -> Returns`. A parameter named `pattern` is compiled.
macro_rules! functions {
    ($($($signature:literal)|* => $module:ident::$name:ident($($parameter:tt),*) -> $returns:ident;)*) => {
        &[$(functions!(@row [$($signature),*] $module $name $returns $($parameter)*)),*]
    };
    (@row $signatures:tt $module:ident $name:ident $returns:ident budget $($parameter:ident)*) => {
        functions!(@function $signatures $module $name $returns true budget [budget] $($parameter)*)
    };
    (@row $signatures:tt $module:ident $name:ident $returns:ident $($parameter:ident)*) => {
        functions!(@function $signatures $module $name $returns false _ [] $($parameter)*)
    };
    (@function $signatures:tt $module:ident $name:ident $returns:ident $takes_budget:literal $binding:tt
        [$($budget:ident)?] $($parameter:ident)*) => {
        Function {
            path: [stringify!($module), stringify!($name)],
            takes_budget: $takes_budget,
            returns: Returns::$returns,
            call: |$binding, arguments| match arguments {
                [$(functions!(@argument $parameter $parameter)),*] => {
                    $module::$name($($budget,)? $($parameter),*).map(functions!(@wrap $returns))
                }
                _ => Err(Error::no_overload()),
            },
            signatures: &$signatures,
            #[cfg(test)]
            arity: <[&str]>::len(&[$(stringify!($parameter)),*]),
        }
    };
    (@argument pattern $binding:ident) => { Argument::Pattern($binding) };
    (@argument $other:ident $binding:ident) => { Argument::Value($binding) };
    (@wrap Value) => { std::convert::identity::<Value> };
    (@wrap String) => { <Value as From<String>>::from };
    (@wrap $variant:ident) => { Value::$variant };
}

/// If several rows match a call, which can happen with `dyn`, the first one is used.
pub(super) static KUBERNETES_TABLE: [&[Function]; 6] = [OPERATORS, CONVERSIONS, STRINGS, COLLECTIONS, TIME, KUBERNETES];
pub(super) static PROTOVALIDATE_TABLE: [&[Function]; 6] =
    [PROTOVALIDATE, OPERATORS, CONVERSIONS, STRINGS, COLLECTIONS, TIME];

static OPERATORS: &[Function] = functions! {
    "!_(bool) -> bool" => operators::not(a) -> Bool;
    "-_(int) -> int" | "-_(double) -> double" => operators::negate(a) -> Value;
    "_==_(T, T) -> bool" => operators::equals(budget, a, b) -> Bool;
    "_!=_(T, T) -> bool" => operators::not_equals(budget, a, b) -> Bool;
    "_<_(ORDERED, ORDERED) -> bool" | "_<_(NUMBER, OTHER) -> bool" => operators::less(budget, a, b) -> Bool;
    "_<=_(ORDERED, ORDERED) -> bool" | "_<=_(NUMBER, OTHER) -> bool" => operators::less_or_equal(budget, a, b) -> Bool;
    "_>_(ORDERED, ORDERED) -> bool" | "_>_(NUMBER, OTHER) -> bool" => operators::greater(budget, a, b) -> Bool;
    "_>=_(ORDERED, ORDERED) -> bool" | "_>=_(NUMBER, OTHER) -> bool"
        => operators::greater_or_equal(budget, a, b) -> Bool;
    "_+_(NUMBER, NUMBER) -> NUMBER" | "_+_(string, string) -> string" | "_+_(bytes, bytes) -> bytes"
        | "_+_(list<T>, list<T>) -> list<T>" | "_+_(duration, duration) -> duration"
        | "_+_(timestamp, duration) -> timestamp" | "_+_(duration, timestamp) -> timestamp"
        => operators::add(budget, a, b) -> Value;
    "_-_(NUMBER, NUMBER) -> NUMBER" | "_-_(duration, duration) -> duration" | "_-_(timestamp, duration) -> timestamp"
        | "_-_(timestamp, timestamp) -> duration" => operators::subtract(a, b) -> Value;
    "_*_(NUMBER, NUMBER) -> NUMBER" => operators::multiply(a, b) -> Value;
    "_/_(NUMBER, NUMBER) -> NUMBER" => operators::divide(a, b) -> Value;
    "_%_(int, int) -> int" | "_%_(uint, uint) -> uint" => operators::modulo(a, b) -> Value;
    "@in(T, list<T>) -> bool" | "@in(K, map<K,T>) -> bool" => operators::is_in(budget, a, b) -> Bool;
    "_[_](list<T>, int) -> T" | "_[_](map<K,T>, K) -> T" | "_[_](optional<list<T>>, int) -> optional<T>"
        | "_[_](optional<map<K,T>>, K) -> optional<T>" => access::index(budget, a, b) -> Value;
    "_[?_](list<T>, int) -> optional<T>" | "_[?_](map<K,T>, K) -> optional<T>"
        | "_[?_](optional<list<T>>, int) -> optional<T>" | "_[?_](optional<map<K,T>>, K) -> optional<T>"
        => access::index_optional(budget, a, b) -> Value;
    "size(string) -> int" | "size(bytes) -> int" | "size(list<T>) -> int" | "size(map<K,T>) -> int"
        | "string.size() -> int" | "bytes.size() -> int" | "list<T>.size() -> int" | "map<K,T>.size() -> int"
        => operators::size(budget, a) -> Int;
};

static CONVERSIONS: &[Function] = functions! {
    "bool(bool) -> bool" | "bool(string) -> bool" => convert::to_bool(a) -> Bool;
    "int(NUMBER) -> int" | "int(string) -> int" | "int(duration) -> int" | "int(timestamp) -> int"
        => convert::to_int(budget, a) -> Int;
    "uint(NUMBER) -> uint" | "uint(string) -> uint" => convert::to_uint(budget, a) -> Value;
    "double(NUMBER) -> double" | "double(string) -> double" => convert::to_double(budget, a) -> Double;
    "string(ORDERED) -> string" | "string(IP) -> string" | "string(CIDR) -> string"
        => convert::to_string(budget, a) -> String;
    "bytes(bytes) -> bytes" | "bytes(string) -> bytes" => convert::to_bytes(budget, a) -> Value;
    "duration(duration) -> duration" | "duration(string) -> duration" | "duration(int) -> duration"
        => convert::to_duration(budget, a) -> Value;
    "timestamp(timestamp) -> timestamp" | "timestamp(string) -> timestamp" | "timestamp(int) -> timestamp"
        => convert::to_timestamp(budget, a) -> Value;
    "dyn(T) -> dyn" => convert::to_dyn(a) -> Value;
    "type(T) -> type<T>" => convert::type_of(a) -> Value;
};

static STRINGS: &[Function] = functions! {
    "string.contains(string) -> bool" => strings::contains(budget, a, b) -> Bool;
    "string.startsWith(string) -> bool" => strings::starts_with(budget, a, b) -> Bool;
    "string.endsWith(string) -> bool" => strings::ends_with(budget, a, b) -> Bool;
    "string.lowerAscii() -> string" => strings::lower_ascii(budget, a) -> String;
    "string.upperAscii() -> string" => strings::upper_ascii(budget, a) -> String;
    "string.trim() -> string" => strings::trim(budget, a) -> String;
    "strings.quote(string) -> string" => strings::quote(budget, a) -> String;
    "string.charAt(int) -> string" => strings::char_at(budget, a, b) -> String;
    "string.substring(int) -> string" => strings::substring_from(budget, a, b) -> String;
    "string.substring(int, int) -> string" => strings::substring(budget, a, b, c) -> String;
    "string.indexOf(string, int) -> int" => strings::index_of_from(budget, a, b, c) -> Int;
    "string.lastIndexOf(string, int) -> int" => strings::last_index_of_from(budget, a, b, c) -> Int;
    "string.replace(string, string) -> string" => strings::replace(budget, a, b, c) -> String;
    "string.replace(string, string, int) -> string" => strings::replace_some(budget, a, b, c, d) -> String;
    "string.split(string) -> list<string>" => strings::split(budget, a, b) -> Value;
    "string.split(string, int) -> list<string>" => strings::split_some(budget, a, b, c) -> Value;
    "list<string>.join() -> string" => strings::join(budget, a) -> String;
    "list<string>.join(string) -> string" => strings::join_with(budget, a, b) -> String;
    "string.format(list<dyn>) -> string" => interpolate::format(budget, a, b) -> String;
    "string.matches(string) -> bool" | "matches(string, string) -> bool" => regex::matches(budget, a, b) -> Bool;
    "string.find(string) -> string" => regex::find(budget, a, b) -> String;
    "string.findAll(string) -> list<string>" => regex::find_all(budget, a, b) -> Value;
    "string.findAll(string, int) -> list<string>" => regex::find_some(budget, a, b, c) -> Value;
};

static COMPILED: &[Function] = functions! {
    => regex::matches_compiled(budget, a, pattern) -> Bool;
    => regex::find_compiled(budget, a, pattern) -> String;
    => regex::find_all_compiled(budget, a, pattern) -> Value;
    => regex::find_some_compiled(budget, a, pattern, c) -> Value;
};

static COLLECTIONS: &[Function] = functions! {
    "list<ORDERED>.isSorted() -> bool" => lists::is_sorted(budget, a) -> Bool;
    "list<ORDERED>.min() -> ORDERED" => lists::min(budget, a) -> Value;
    "list<ORDERED>.max() -> ORDERED" => lists::max(budget, a) -> Value;
    "list<int>.sum() -> int" => lists::sum(budget, a) -> Value;
    "list<uint>.sum() -> uint" => lists::sum_uints(budget, a) -> Value;
    "list<double>.sum() -> double" => lists::sum_doubles(budget, a) -> Value;
    "list<duration>.sum() -> duration" => lists::sum_durations(budget, a) -> Value;
    "list<T>.indexOf(T) -> int" | "string.indexOf(string) -> int" => lists::index_of(budget, a, b) -> Int;
    "list<T>.lastIndexOf(T) -> int" | "string.lastIndexOf(string) -> int" => lists::last_index_of(budget, a, b) -> Int;
    "dyn.includes(dyn) -> bool" => lists::includes(budget, a, b) -> Bool;
    "sets.contains(list<T>, list<T>) -> bool" => lists::contains_all(budget, a, b) -> Bool;
    "sets.equivalent(list<T>, list<T>) -> bool" => lists::equivalent(budget, a, b) -> Bool;
    "sets.intersects(list<T>, list<T>) -> bool" => lists::intersects(budget, a, b) -> Bool;
    "lists.range(int) -> list<int>" => lists::range(budget, a) -> Value;
    "list<T>.reverse() -> list<T>" => lists::reverse(budget, a) -> Value;
    "list<T>.slice(int, int) -> list<T>" => lists::slice(budget, a, b, c) -> Value;
    "list<list<T>>.flatten() -> list<T>" => lists::flatten(budget, a) -> Value;
    "list<dyn>.flatten(int) -> list<dyn>" => lists::flatten_levels(budget, a, b) -> Value;
    "list<T>.distinct() -> list<T>" => lists::distinct(budget, a) -> Value;
    "list<ORDERED>.sort() -> list<ORDERED>" => lists::sort(budget, a) -> Value;
    "optional.none() -> optional<T>" => optionals::none() -> Value;
    "optional.of(T) -> optional<T>" => optionals::of(a) -> Value;
    "optional.ofNonZeroValue(T) -> optional<T>" => optionals::of_non_zero(a) -> Value;
    "optional<T>.hasValue() -> bool" => optionals::has_value(a) -> Bool;
    "optional<T>.value() -> T" => optionals::value(a) -> Value;
    "optional.unwrap(list<optional<T>>) -> list<T>" | "list<optional<T>>.unwrapOpt() -> list<T>"
        => optionals::unwrap_all(budget, a) -> Value;
    "list<T>.first() -> optional<T>" => optionals::first(a) -> Value;
    "list<T>.last() -> optional<T>" => optionals::last(a) -> Value;
};

static TIME: &[Function] = functions! {
    "timestamp.getFullYear() -> int" => time::year(a) -> Int;
    "timestamp.getFullYear(string) -> int" => time::year_in(a, b) -> Int;
    "timestamp.getMonth() -> int" => time::month(a) -> Int;
    "timestamp.getMonth(string) -> int" => time::month_in(a, b) -> Int;
    "timestamp.getDate() -> int" => time::date(a) -> Int;
    "timestamp.getDate(string) -> int" => time::date_in(a, b) -> Int;
    "timestamp.getDayOfMonth() -> int" => time::day_of_month(a) -> Int;
    "timestamp.getDayOfMonth(string) -> int" => time::day_of_month_in(a, b) -> Int;
    "timestamp.getDayOfWeek() -> int" => time::day_of_week(a) -> Int;
    "timestamp.getDayOfWeek(string) -> int" => time::day_of_week_in(a, b) -> Int;
    "timestamp.getDayOfYear() -> int" => time::day_of_year(a) -> Int;
    "timestamp.getDayOfYear(string) -> int" => time::day_of_year_in(a, b) -> Int;
    "timestamp.getHours() -> int" | "duration.getHours() -> int" => time::hours(a) -> Int;
    "timestamp.getHours(string) -> int" => time::hours_in(a, b) -> Int;
    "timestamp.getMinutes() -> int" | "duration.getMinutes() -> int" => time::minutes(a) -> Int;
    "timestamp.getMinutes(string) -> int" => time::minutes_in(a, b) -> Int;
    "timestamp.getSeconds() -> int" | "duration.getSeconds() -> int" => time::seconds(a) -> Int;
    "timestamp.getSeconds(string) -> int" => time::seconds_in(a, b) -> Int;
    "timestamp.getMilliseconds() -> int" | "duration.getMilliseconds() -> int" => time::milliseconds(a) -> Int;
    "timestamp.getMilliseconds(string) -> int" => time::milliseconds_in(a, b) -> Int;
};

static KUBERNETES: &[Function] = functions! {
    "url(string) -> URL" => url::url(budget, a) -> Value;
    "isURL(string) -> bool" => url::is_url(budget, a) -> Bool;
    "URL.getScheme() -> string" => url::scheme(budget, a) -> String;
    "URL.getHost() -> string" => url::host(budget, a) -> String;
    "URL.getHostname() -> string" => url::hostname(budget, a) -> String;
    "URL.getPort() -> string" => url::port(budget, a) -> String;
    "URL.getEscapedPath() -> string" => url::escaped_path(budget, a) -> String;
    "URL.getQuery() -> map<string,list<string>>" => url::query(budget, a) -> Value;

    "ip(string) -> IP" => net::ip(budget, a) -> Value;
    "isIP(string) -> bool" => net::is_ip(budget, a) -> Bool;
    "ip.isCanonical(string) -> bool" => net::is_canonical(budget, a) -> Bool;
    "IP.family() -> int" => net::family(a) -> Int;
    "IP.isUnspecified() -> bool" => net::is_unspecified(a) -> Bool;
    "IP.isLoopback() -> bool" => net::is_loopback(a) -> Bool;
    "IP.isLinkLocalMulticast() -> bool" => net::is_link_local_multicast(a) -> Bool;
    "IP.isLinkLocalUnicast() -> bool" => net::is_link_local_unicast(a) -> Bool;
    "IP.isGlobalUnicast() -> bool" => net::is_global_unicast(a) -> Bool;
    "cidr(string) -> CIDR" => net::cidr(budget, a) -> Value;
    "isCIDR(string) -> bool" => net::is_cidr(budget, a) -> Bool;
    "CIDR.containsIP(IP) -> bool" | "CIDR.containsIP(string) -> bool" => net::contains_ip(budget, a, b) -> Bool;
    "CIDR.containsCIDR(CIDR) -> bool" | "CIDR.containsCIDR(string) -> bool" => net::contains_cidr(budget, a, b) -> Bool;
    "CIDR.ip() -> IP" => net::cidr_ip(a) -> Value;
    "CIDR.masked() -> CIDR" => net::masked(a) -> Value;
    "CIDR.prefixLength() -> int" => net::prefix_length(a) -> Int;

    "quantity(string) -> Quantity" => quantity::quantity(budget, a) -> Value;
    "isQuantity(string) -> bool" => quantity::is_quantity(budget, a) -> Bool;
    "sign(Quantity) -> int" => quantity::sign(a) -> Int;
    "Quantity.isInteger() -> bool" => quantity::is_integer(a) -> Bool;
    "Quantity.asInteger() -> int" => quantity::as_integer(a) -> Int;
    "Quantity.asApproximateFloat() -> double" => quantity::as_approximate_float(budget, a) -> Double;
    "Quantity.add(Quantity) -> Quantity" | "Quantity.add(int) -> Quantity" => quantity::add(budget, a, b) -> Value;
    "Quantity.sub(Quantity) -> Quantity" | "Quantity.sub(int) -> Quantity" => quantity::subtract(budget, a, b) -> Value;
    "Quantity.compareTo(Quantity) -> int" | "Semver.compareTo(Semver) -> int" => quantity::compare_to(a, b) -> Int;
    "Quantity.isLessThan(Quantity) -> bool" | "Semver.isLessThan(Semver) -> bool"
        => quantity::is_less_than(a, b) -> Bool;
    "Quantity.isGreaterThan(Quantity) -> bool" | "Semver.isGreaterThan(Semver) -> bool"
        => quantity::is_greater_than(a, b) -> Bool;

    "semver(string) -> Semver" => semver::semver(budget, a) -> Value;
    "semver(string, bool) -> Semver" => semver::semver_with(budget, a, b) -> Value;
    "isSemver(string) -> bool" => semver::is_semver(budget, a) -> Bool;
    "isSemver(string, bool) -> bool" => semver::is_semver_with(budget, a, b) -> Bool;
    "Semver.major() -> int" => semver::major(a) -> Int;
    "Semver.minor() -> int" => semver::minor(a) -> Int;
    "Semver.patch() -> int" => semver::patch(a) -> Int;

    "format.named(string) -> optional<Format>" => formats::named(a) -> Value;
    "Format.validate(string) -> optional<list<string>>" => formats::validate(budget, a, b) -> Value;
    "format.dns1123Label() -> Format" => formats::dns1123_label() -> Value;
    "format.dns1123Subdomain() -> Format" => formats::dns1123_subdomain() -> Value;
    "format.dns1035Label() -> Format" => formats::dns1035_label() -> Value;
    "format.qualifiedName() -> Format" => formats::qualified_name() -> Value;
    "format.dns1123LabelPrefix() -> Format" => formats::dns1123_label_prefix() -> Value;
    "format.dns1123SubdomainPrefix() -> Format" => formats::dns1123_subdomain_prefix() -> Value;
    "format.dns1035LabelPrefix() -> Format" => formats::dns1035_label_prefix() -> Value;
    "format.labelValue() -> Format" => formats::label_value() -> Value;
    "format.uri() -> Format" => formats::uri() -> Value;
    "format.uuid() -> Format" => formats::uuid() -> Value;
    "format.byte() -> Format" => formats::byte() -> Value;
    "format.date() -> Format" => formats::date() -> Value;
    "format.datetime() -> Format" => formats::datetime() -> Value;
};

static PROTOVALIDATE: &[Function] = functions! {
    "string.isEmail() -> bool" => protovalidate::is_email(budget, a) -> Bool;
    "string.isHostname() -> bool" => protovalidate::is_hostname(budget, a) -> Bool;
    "string.isHostAndPort(bool) -> bool" => protovalidate::is_host_and_port(budget, a, b) -> Bool;
    "string.isIp() -> bool" => protovalidate::is_ip(budget, a) -> Bool;
    "string.isIp(int) -> bool" => protovalidate::is_ip_of(budget, a, b) -> Bool;
    "string.isIpPrefix() -> bool" => protovalidate::is_ip_prefix(budget, a) -> Bool;
    "string.isIpPrefix(int) -> bool" => protovalidate::is_ip_prefix_of(budget, a, b) -> Bool;
    "string.isIpPrefix(bool) -> bool" => protovalidate::is_ip_prefix_if(budget, a, b) -> Bool;
    "string.isIpPrefix(int, bool) -> bool" => protovalidate::is_ip_prefix_of_if(budget, a, b, c) -> Bool;
    "string.isUri() -> bool" => protovalidate::is_uri(budget, a) -> Bool;
    "string.isUriRef() -> bool" => protovalidate::is_uri_ref(budget, a) -> Bool;
    "keelgen.isUuid(string) -> bool" => protovalidate::is_uuid(budget, a) -> Bool;
    "double.isNan() -> bool" => protovalidate::is_nan(a) -> Bool;
    "double.isInf() -> bool" => protovalidate::is_infinite(a) -> Bool;
    "double.isInf(int) -> bool" => protovalidate::is_infinite_towards(a, b) -> Bool;
    "list<ORDERED>.unique() -> bool" => protovalidate::unique(budget, a) -> Bool;
    "bytes.contains(bytes) -> bool" => protovalidate::bytes_contain(budget, a, b) -> Bool;
    "bytes.startsWith(bytes) -> bool" => protovalidate::bytes_start_with(budget, a, b) -> Bool;
    "bytes.endsWith(bytes) -> bool" => protovalidate::bytes_end_with(budget, a, b) -> Bool;
    "string.reverse() -> string" => protovalidate::reverse(budget, a) -> Value;
    "string.format(list<dyn>) -> string" => protovalidate::format(budget, a, b) -> String;
};
