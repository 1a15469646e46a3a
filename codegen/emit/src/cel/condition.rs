//! Boolean expressions, kept as a tree so that a negation can be pushed down to the leaves for readable output.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::code::{Binding, Code, Failure, Repr};

#[derive(Clone)]
pub(super) enum Condition<'m> {
    Constant(bool),
    /// A test, and its opposite.
    Test(Box<[Code<'m>; 2]>),
    Comparison(Relation, Box<[Code<'m>; 2]>),
    /// Rust's `&&` or `||`, which stops at the first error.
    Plain(Logic, Box<[Self; 2]>),
    /// CEL's `&&` or `||`, which evaluates the right operand even after an error in the left one.
    Forgiving(Logic, Box<[Self; 2]>),
    If(Box<[Self; 3]>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Logic {
    And,
    Or,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::Unequal)
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
            Self::AtMost => Self::Greater,
        }
    }

    /// The operator, the method of `PartialOrd` or `PartialEq`, and the method of `Ordering`.
    pub fn rust_forms(self) -> [TokenStream; 3] {
        match self {
            Self::Equal => [quote!(==), quote!(eq), quote!(is_eq)],
            Self::Unequal => [quote!(!=), quote!(ne), quote!(is_ne)],
            Self::Less => [quote!(<), quote!(lt), quote!(is_lt)],
            Self::AtMost => [quote!(<=), quote!(le), quote!(is_le)],
            Self::Greater => [quote!(>), quote!(gt), quote!(is_gt)],
            Self::AtLeast => [quote!(>=), quote!(ge), quote!(is_ge)],
        }
    }
}

impl Logic {
    fn opposite(self) -> Self {
        if self == Self::And { Self::Or } else { Self::And }
    }

    /// The operand value that short-circuits the operator.
    pub fn decisive(self) -> bool {
        self == Self::Or
    }
}

impl<'m> Condition<'m> {
    /// Wraps an expression of type `bool`.
    pub fn test(code: Code<'m>) -> Self {
        let opposite = code.prefixed(quote!(!), Repr::Bool);
        Self::Test(Box::new([code, opposite]))
    }

    pub fn is_some(option: &Code<'m>) -> Self {
        Self::Test(Box::new([option.then(quote!(is_some()), Repr::Bool), option.then(quote!(is_none()), Repr::Bool)]))
    }

    /// Evaluates `code` for its errors only, and then yields `value`.
    pub fn constant_after(code: &Code<'m>, value: bool) -> Self {
        if code.is_pure() {
            return Self::Constant(value);
        }
        let (code, result) = (code.borrowed(), code.borrowed().result());
        let result = if code.is_tried() { result } else { quote!(cel::Result::#result) };
        Self::test(Code::tried(quote!(#result.and(Ok(#value))), Repr::Bool, code.failure))
    }

    /// CEL's `&&` or `||`.
    pub fn join(logic: Logic, left: Self, right: Self) -> Self {
        let is_neutral = matches!(right, Self::Constant(value) if value != logic.decisive());
        match left.failure() {
            Failure::Recoverable if !is_neutral => Self::Forgiving(logic, Box::new([left, right])),
            _ => Self::plain(logic, left, right),
        }
    }

    fn plain(logic: Logic, left: Self, right: Self) -> Self {
        match (&left, &right) {
            (Self::Constant(value), _) if *value == logic.decisive() => left,
            (Self::Constant(_), _) => right,
            (_, Self::Constant(value)) if *value != logic.decisive() => left,
            (_, Self::Constant(_)) if left.failure() == Failure::Never => right,
            _ => Self::Plain(logic, Box::new([left, right])),
        }
    }

    /// `condition ? then : otherwise`.
    pub fn choose(condition: Self, then: Self, otherwise: Self) -> Self {
        match (&condition, &then, &otherwise) {
            (Self::Constant(true), ..) => then,
            (Self::Constant(false), ..) => otherwise,
            (_, Self::Constant(true), _) => Self::plain(Logic::Or, condition, otherwise),
            (_, Self::Constant(false), _) => Self::plain(Logic::And, condition.negated(), otherwise),
            (.., Self::Constant(true)) => Self::plain(Logic::Or, condition.negated(), then),
            (.., Self::Constant(false)) => Self::plain(Logic::And, condition, then),
            _ => Self::If(Box::new([condition, then, otherwise])),
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(!value),
            Self::Test(mut pair) => {
                pair.reverse();
                Self::Test(pair)
            }
            Self::Comparison(relation, operands) => Self::Comparison(relation.opposite(), operands),
            Self::Plain(logic, operands) => Self::Plain(logic.opposite(), Box::new(operands.map(Self::negated))),
            Self::Forgiving(logic, operands) => {
                Self::Forgiving(logic.opposite(), Box::new(operands.map(Self::negated)))
            }
            Self::If(parts) => {
                let [condition, then, otherwise] = *parts;
                Self::If(Box::new([condition, then.negated(), otherwise.negated()]))
            }
        }
    }

    pub fn negated_if(self, negate: bool) -> Self {
        if negate { self.negated() } else { self }
    }

    /// Whether the code would start with a `!`.
    pub fn is_negation(&self) -> bool {
        matches!(self, Self::Test(pair) if pair[0].tokens.to_string().starts_with('!'))
    }

    pub fn failure(&self) -> Failure {
        let worst = |parts: &[Self]| parts.iter().map(Self::failure).fold(Failure::Never, Failure::max);
        match self {
            Self::Constant(_) => Failure::Never,
            Self::Test(pair) | Self::Comparison(_, pair) => pair[0].failure.max(pair[1].failure),
            Self::Plain(_, operands) | Self::Forgiving(_, operands) => worst(&**operands),
            Self::If(parts) => worst(&**parts),
        }
    }

    pub fn code(&self) -> Code<'m> {
        self.emit(&mut BTreeSet::new())
    }

    /// `compared` holds the operands that the enclosing chain of `&&` and `||` has compared so far.
    fn emit(&self, compared: &mut BTreeSet<String>) -> Code<'m> {
        let code = match self {
            Self::Constant(value) => Code::atom(quote!(#value), Repr::Bool),
            Self::Test(pair) => pair[0].clone(),
            Self::Comparison(relation, operands) => comparison(*relation, operands, compared),
            Self::Plain(logic, operands) => match &**operands {
                // The left operand has to run, though only its errors matter.
                [left, Self::Constant(value)] => Self::constant_after(&left.code(), *value).code(),
                [left, right] => {
                    let (operator, binding) =
                        if *logic == Logic::And { (quote!(&&), Binding::And) } else { (quote!(||), Binding::Or) };
                    let [left, right] = [left, right].map(|operand| operand.emit(compared).within(binding));
                    Code::new(quote!(#left #operator #right), Repr::Bool, binding)
                }
            },
            Self::Forgiving(logic, operands) => {
                let function = if *logic == Logic::And { quote!(cel::and) } else { quote!(cel::or) };
                let [left, right] = operands.each_ref().map(|operand| operand.code().result());
                Code::fallible(quote!(#function(|| #left, || #right)), Repr::Bool)
            }
            Self::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(Self::code);
                if_else(&condition, &then, &otherwise)
            }
        };
        code.failing(self.failure())
    }
}

pub(super) fn if_else<'m>(condition: &Code<'m>, then: &Code<'m>, otherwise: &Code<'m>) -> Code<'m> {
    let (block, rest) = (quote!({ #then }).to_string(), otherwise.tokens.to_string());
    let goes_on = rest.starts_with("if ");
    // Clippy warns about an `if` that repeats a branch or a condition, but a rule may do that.
    let repeats = then.tokens.to_string() == rest
        || (goes_on && (rest.contains(&block) || rest.contains(&format!("if {} {{", condition.tokens))));
    let tokens = match (repeats, goes_on) {
        (true, _) => quote!(match #condition { true => #then, false => #otherwise }),
        (false, true) => quote!(if #condition { #then } else #otherwise),
        (false, false) => quote!(if #condition { #then } else { #otherwise }),
    };
    Code::new(tokens, then.repr.clone(), Binding::If).after([condition, then, otherwise])
}

/// Clippy warns about repeated comparisons and manual range checks, so those use method calls instead of operators.
fn comparison<'m>(relation: Relation, [left, right]: &[Code<'m>; 2], compared: &mut BTreeSet<String>) -> Code<'m> {
    let [operator, method, _] = relation.rust_forms();
    let mut texts = [left, right].map(|operand| operand.tokens.to_string());
    texts.sort();
    let is_local =
        |operand: &&Code| operand.tokens.clone().into_iter().all(|token| matches!(token, TokenTree::Ident(_)));
    let mut is_range = false;
    if !relation.is_equality() {
        for local in [left, right].into_iter().filter(is_local) {
            is_range |= !compared.insert(local.tokens.to_string());
        }
    }
    let is_repeat = !compared.insert(texts.join(" ")) || texts[0] == texts[1];
    if is_range || (is_repeat && !texts.iter().any(|text| text.contains('?'))) {
        let trait_name = if relation.is_equality() { quote!(PartialEq) } else { quote!(PartialOrd) };
        let [left, right] = [left, right].map(Code::reference);
        return Code::atom(quote!(#trait_name::#method(#left, #right)), Repr::Bool);
    }
    let [left, right] = [left, right].map(|operand| operand.within(Binding::Prefix));
    Code::new(quote!(#left #operator #right), Repr::Bool, Binding::Comparison)
}
