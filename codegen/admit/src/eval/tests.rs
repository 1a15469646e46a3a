//! Compares the type checker and the evaluator with results recorded from kube-apiserver 1.34.3.
//!
//! Each line of a file in `cases` has an expression over `fixture.json` and the server's result: the value as `%s`
//! formats it, `error:` followed by the error, or `refused` if the server rejects a CRD with that expression.

use keelgen_model::cel::{CompileError, Expect, Expression, Type, Variable, compile};
use keelgen_model::{Api, Loader};
use keelgen_support::cel::{Budget, Result, Value};
use keelgen_support::document::Source;
use serde_json::{Value as Json, json};

use super::evaluate;

struct Fixture {
    api: Api,
    value: Value,
}

impl Fixture {
    fn new(schema: &Json, value: &Json) -> Self {
        let mut loader = Loader::default();
        loader.source(&Source::new("fixture", schema.to_string()), None);
        let api = loader.finish().unwrap().apis.remove(0);
        Self { value: Value::of(value, api.root()), api }
    }

    fn recorded() -> Self {
        let fixture: Json = serde_json::from_str(include_str!("cases/fixture.json")).unwrap();
        Self::new(&fixture["schema"], &fixture["value"])
    }

    fn compile(&self, text: &str) -> std::result::Result<Expression, CompileError> {
        compile(text, &[Variable { name: "self", node: self.api.root(), optional: false }], Expect::Any)
    }

    fn evaluate(&self, expression: &Expression, budget: &Budget) -> Result<Value> {
        budget.begin_rule();
        evaluate(expression, &[("self", self.value.clone())], budget)
    }

    fn outcome(&self, text: &str) -> String {
        let shown = self.compile(text).and_then(|expression| match expression.root().ty {
            Type::Bool => Ok(expression),
            _ => self.compile(&format!("'%s'.format([{text}\n])")),
        });
        match shown.map(|expression| self.evaluate(&expression, &Budget::new())) {
            Err(_) => "refused".to_owned(),
            Ok(Err(error)) => format!("error: {error}"),
            Ok(Ok(value)) => value.as_str().map_or_else(|| value.to_json().to_string(), str::to_owned),
        }
    }
}

fn agrees_with_the_server(cases: &str) {
    let fixture = Fixture::recorded();
    let cases = cases.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let differences: Vec<_> = cases
        .map(|line| line.split_once("  =>  ").unwrap())
        .map(|(text, recorded)| (text, recorded, fixture.outcome(text)))
        .filter(|(_, recorded, ours)| recorded != ours)
        .map(|(text, recorded, ours)| format!("{text}\n  server: {recorded}\n  ours:   {ours}"))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn recorded_cases() {
    agrees_with_the_server(concat!(
        include_str!("cases/documents.txt"),
        include_str!("cases/language.txt"),
        include_str!("cases/strings.txt"),
        include_str!("cases/libraries.txt"),
    ));
}

/// The server rejects these functions in a new CRD, so the expected results come from their documentation.
#[test]
fn list_extensions_of_stored_crds() {
    agrees_with_the_server(
        "self.ints.sort()  =>  [0, 2, 3]
         self.items.sortBy(item, -size(item.?tags.orValue([]))).map(item, item.name)  =>  [\"a\", \"b\", \"b\"]
         self.words.distinct()  =>  [\"b\", \"a\"]
         self.ints.reverse().slice(1, 3)  =>  [0, 3]
         self.ints.slice(1, 4)  =>  error: cannot slice(1, 4), list is length 3
         [[1], [], [2, 3]].flatten()  =>  [1, 2, 3]
         [[[1]], [[2]]].flatten(2)  =>  [1, 2]
         lists.range(3)  =>  [0, 1, 2]
         [dyn(1), dyn('a')].sort()  =>  error: list elements must have the same type",
    );
}

/// This is a known difference. In a path that starts at an optional value, the server loses the schema and returns
/// `true`, `int` and `string`.
#[test]
fn a_path_from_an_optional_keeps_its_types() {
    let fixture = Fixture::recorded();
    assert_eq!(fixture.outcome("optional.of(self.inner).nothing.hasValue()"), "false");
    assert_eq!(fixture.outcome("type(optional.of(self.inner).number.value())"), "double");
    assert_eq!(fixture.outcome("type(optional.of(self.inner).time.value())"), "google.protobuf.Timestamp");
}

/// The old object in a transition rule may not match the current schema.
#[test]
fn comparing_with_a_value_of_the_wrong_type_is_an_error() {
    let item = json!({"type": "object", "properties": {"part": {"type": "array", "items": {"type": "integer"}}}});
    let fixture = Fixture::new(&json!({"type": "array", "items": item}), &json!([{"part": []}, {"part": 1}]));
    let error = "error: invalid data, expected an array for the provided schema with type=array";
    assert_eq!(fixture.outcome("self[0] == self[1]"), error);
    assert_eq!(fixture.outcome("self[1] == self[0]"), error);
}

#[test]
fn compile_errors_have_a_position_and_a_reason() {
    let fixture = Fixture::recorded();
    for (text, at, message) in [
        ("self.colour == 'red'", ".colour", "unknown field `colour`; did you mean `color`?"),
        ("'é' == slef.text", "slef", "unknown name `slef`; did you mean `self`?"),
        ("self.text.startswith('a')", "('a')", "unknown function `startswith`; did you mean `startsWith`?"),
        ("sets.contain([], [])", "([]", "unknown function `sets.contain`; did you mean `sets.contains`?"),
        ("self.text.trim(1)", "(1)", "there is no `string.trim(int)`, only `string.trim()`"),
        ("self.int + 1.5", "+", "`+` does not apply to int and double"),
        ("self.ints.filter(true)", "(true)", "`filter` is written `list.filter(item, test)`"),
        ("self.text.matches('(')", "'('", "invalid pattern: missing closing ): `(`"),
        (
            "has(self.untyped)",
            ".untyped",
            "unknown field `untyped`: rules cannot see a field whose schema has no `type`",
        ),
        ("'é' ==\n  ) 1", ") 1", "syntax error: unexpected ')'"),
    ] {
        let error = fixture.compile(text).unwrap_err();
        assert_eq!(error.message, message);
        assert!(text[error.offset..].starts_with(at), "{text}: {error:?}");
    }
}

#[test]
fn nesting_is_bounded() {
    let fixture = Fixture::recorded();
    let shapes: [fn(usize) -> String; 5] = [
        |depth| format!("{}self.int{}", "(".repeat(depth), ")".repeat(depth)),
        |depth| format!("{}self.int{}", "int(".repeat(depth), ")".repeat(depth)),
        |depth| format!("self.int{}", " + 0".repeat(depth)),
        |depth| format!("{}7", "false ? 0 : ".repeat(depth)),
        |depth| format!("self.?int{}.value()", ".optFlatMap(x, self.?int)".repeat(depth)),
    ];
    for shape in shapes {
        assert_eq!(fixture.outcome(&shape(240)), "7", "{}", shape(1));
        assert_eq!(fixture.compile(&shape(3000)).unwrap_err().message, "an expression may nest at most 250 deep");
    }
    assert_eq!(fixture.outcome(&format!("[1]{}.size()", ".map(x, {x: x})".repeat(100))), "refused");
    assert_eq!(fixture.outcome(&format!("'{}'", "a".repeat(100_000))), "refused");
}

fn large_document(items: usize) -> Fixture {
    let properties = json!({"list": {"type": "array", "items": {"type": "integer"}}, "text": {"type": "string"}});
    let value = json!({"list": vec![0; items], "text": "a".repeat(200_000)});
    Fixture::new(&json!({"type": "object", "properties": properties}), &value)
}

#[test]
fn exceeding_the_cost_limit_always_stops_validation() {
    let fixture = large_document(2000);
    for text in [
        "self.list.all(a, self.list.all(b, b == 0)) || true",
        "self.list.exists(a, self.text.contains('b'))",
        "self.list.filter(a, self.text.matches('^b')).size()",
        "self.text.replace('a', self.text).size()",
        "self.list.map(a, self.list + self.list).size()",
        "self.list.map(a, self.text).join().size()",
        "quantity('1e2000000000').add(1).isInteger()",
        "lists.range(9000000000).size()",
    ] {
        let outcome = fixture.evaluate(&fixture.compile(text).unwrap(), &Budget::new());
        assert!(outcome.is_err_and(|error| error.stops_validation()), "{text}");
    }
}

#[test]
fn a_request_has_ten_times_the_budget_of_a_rule() {
    let fixture = large_document(0);
    let rule = fixture.compile(&format!("self.text.contains('{}')", "b".repeat(450))).unwrap();
    let budget = Budget::new();
    let (passed, error) = (0..20).find_map(|run| Some((run, fixture.evaluate(&rule, &budget).err()?))).unwrap();
    assert_eq!(passed, 11);
    assert!(error.describe("").starts_with("validation failed due to running out of cost budget"));
}
