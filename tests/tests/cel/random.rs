//! Generates random well-typed CEL rules for the fixture, and documents to run them on.

use serde_json::{Value, json};

/// For each type: its letter, its simple expressions, and its compound forms. In a form, `$B` is any expression of type
/// `B`.
const GRAMMAR: [(char, &[&str], &[&str]); 6] = [
    (
        'B',
        &[
            "true",
            "false",
            "@.yes",
            "has(@.int)",
            "has(@.text)",
            "has(@.absent)",
            "has(@.nothing)",
            "has(@.time)",
            "has(@.inner.deep)",
            "has(@.items[0].name)",
            "has(@.items[1].size)",
            "has(@.counts.a)",
            "has(@.labels.n)",
            "@.?inner.?number.hasValue()",
            "@.port == 80",
            "@.inner == self.inner",
            "@.items == self.items",
            "@.set == self.set",
            "@.?yes.orValue(false)",
            "@.number > 1.5",
            "@.items[0] == self.items[1]",
        ],
        &[
            "!$B",
            "($B && $B)",
            "($B || $B)",
            "($B && $B || $B)",
            "($B ? $B : $B)",
            "($B == $B)",
            "($B != $B)",
            "(has(self.int) && self.int > $I)",
            "(!has(self.text) || self.text == $S || $B)",
            "($I == $I)",
            "($I < $I)",
            "($I >= $I)",
            "($S == $S)",
            "($S != $S)",
            "($S <= $S)",
            "($S in $W)",
            "($I in $N)",
            "($S in @.counts)",
            "$S.contains($S)",
            "$S.startsWith($S)",
            "$S.matches('^[a-h]')",
            "(size($W) > 0)",
            "(size($S) == 0)",
            "$W.all(s, $B)",
            "$W.exists(s, s == $S)",
            "$N.exists_one(i, $B)",
            "$N.all(i, i > 0 && i <= $I)",
            "$O.exists(o, $B)",
            "$O.all(o, has(o.size) || $B)",
            "$W.all(i, s, $B)",
            "@.counts.exists(s, i, $B)",
            "($W == $W)",
            "($N != $N)",
            "($O == $O)",
            "sets.intersects($W, $W)",
        ],
    ),
    (
        'I',
        &[
            "0",
            "1",
            "-2",
            "@.int",
            "@.zero",
            "@.big",
            "@.counts.a",
            "@.?int.orValue(4)",
            "@.holes[1]",
            "@.inner.x__dash__y",
        ],
        &[
            "($I + $I)",
            "($I / $I)",
            "-$I",
            "($B ? $I : $I)",
            "size($S)",
            "size($W)",
            "size($O)",
            "$N[$I]",
            "@.counts[$S]",
            "$N.sum()",
            "@.counts[?$S].orValue($I)",
        ],
    ),
    (
        'S',
        &[
            "''",
            "'a'",
            "'red'",
            "@.text",
            "@.empty",
            "@.color",
            "@.nothing",
            "@.labels.k",
            "@.labels.n",
            "@.?color.orValue('b')",
        ],
        &[
            "($S + $S)",
            "($B ? $S : $S)",
            "$W[$I]",
            "$O[0].name",
            "$S.lowerAscii()",
            "string($I)",
            "@.?text.orValue($S)",
            "$W.join()",
        ],
    ),
    (
        'W',
        &["['a', 'b']", "@.words", "@.set", "@.items[0].tags", "@.?words.orValue([])"],
        &[
            "[$S, $S]",
            "$W.filter(s, $B)",
            "$W.map(s, $S)",
            "$O.map(o, o.name)",
            "$O.map(o, $B, $S)",
            "($W + $W)",
            "($B ? $W : $W)",
            "$S.split('l')",
            "@.counts.filter(s, $B)",
        ],
    ),
    (
        'N',
        &["[1, 7]", "@.ints", "@.holes"],
        &["[$I]", "$N.filter(i, $B)", "$W.map(s, $I)", "$W.transformList(i, s, $I)", "$O.map(o, o.size)"],
    ),
    ('O', &["@.items"], &["$O.filter(o, $B)", "$O.map(o, o)", "($O + $O)"]),
];

/// The simple expressions that become available when a macro binds each variable.
const VARIABLES: [(&str, char, &str); 5] =
    [("s,", 'S', "s"), ("i,", 'I', "i"), ("o,", 'S', "o.name"), ("o,", 'I', "o.size"), ("o,", 'B', "has(o.tags)")];

pub struct Rules(pub fastrand::Rng);

impl Rules {
    /// A random rule, sometimes followed by two that report the value of a random expression.
    pub fn rules(&mut self, label: &str) -> Vec<Value> {
        let (root, optional) =
            [("self", false), ("self", false), ("oldSelf", false), ("oldSelf.value()", true)][self.0.usize(..4)];
        let rule = self.expression('B', 4, &[]).replace('@', root);
        let mut rules = vec![
            json!({"message": format!("{label}: {rule}"), "optionalOldSelf": optional && rule.contains(root), "rule": rule}),
        ];
        if self.0.usize(..3) == 0 {
            let ty = ['I', 'S', 'W', 'N'][self.0.usize(..4)];
            rules.extend(super::showing(label, &self.expression(ty, 3, &[]).replace('@', "self")));
        }
        rules
    }

    fn expression(&mut self, ty: char, depth: usize, scope: &[(char, &'static str)]) -> String {
        let (_, simple, forms) = GRAMMAR.iter().find(|(letter, ..)| *letter == ty).unwrap();
        if depth == 0 || self.0.usize(..5) == 0 {
            let variables: Vec<_> = scope.iter().filter(|(letter, _)| *letter == ty).map(|(_, text)| *text).collect();
            let choices = if !variables.is_empty() && self.0.usize(..3) > 0 { &variables[..] } else { simple };
            return choices[self.0.usize(..choices.len())].to_owned();
        }
        let mut pieces = forms[self.0.usize(..forms.len())].split('$');
        let mut before = pieces.next().unwrap();
        let (mut text, mut scope) = (before.to_owned(), scope.to_vec());
        for piece in pieces {
            let (letter, rest) = piece.split_at(1);
            let opened = before.rsplit_once('(').map_or("", |(_, arguments)| arguments);
            let bound = VARIABLES.iter().filter(|(name, ..)| opened.split(' ').any(|word| word == *name));
            scope.extend(bound.map(|&(_, letter, text)| (letter, text)));
            let depth = depth - 1 - self.0.usize(..2).min(depth - 1);
            text += &format!("({}){rest}", self.expression(letter.chars().next().unwrap(), depth, &scope));
            before = rest;
        }
        text
    }

    /// A copy of `value` with some optional fields and list items removed at random.
    pub fn thinned(&mut self, value: &Value) -> Value {
        match value {
            Value::Array(items) => {
                let kept: Vec<_> = items.iter().filter(|_| self.0.usize(..6) > 0).collect();
                kept.into_iter().map(|item| self.thinned(item)).collect()
            }
            Value::Object(members) => {
                let is_needed = |name: &str| ["name", "namespace", "apiVersion", "kind"].contains(&name);
                let kept: Vec<_> =
                    members.iter().filter(|(name, _)| is_needed(name) || self.0.usize(..6) > 0).collect();
                kept.into_iter().map(|(name, member)| (name.clone(), self.thinned(member))).collect()
            }
            scalar => scalar.clone(),
        }
    }
}
