//! A Rust expression, with what the compiler must know to use it in a larger one.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::ir::Ty;
use crate::messages::typed::Typed;

#[derive(Clone)]
pub(super) struct Code<'m> {
    pub tokens: TokenStream,
    pub repr: Repr<'m>,
    pub binding: Binding,
    pub failure: Failure,
    /// If the expression is `result?`, the tokens of `result`.
    tried: Option<TokenStream>,
}

/// The Rust type of an expression.
#[derive(Clone)]
pub(super) enum Repr<'m> {
    Bool,
    Int,
    Uint,
    Double,
    /// `&[u8]`.
    Bytes,
    /// An `i64` of nanoseconds.
    Duration,
    /// A `cel::Timestamp`.
    Timestamp,
    /// A reference to a value of prost's, in a protovalidate rule.
    Protobuf(Typed<'m>),
    /// `&str`.
    Str,
    /// An owned `String` that the rule has computed.
    String,
    /// A field of a generated type.
    Place(Ty<'m>),
    /// A reference to a generated type.
    Ref(Ty<'m>),
    /// `Option<&T>`, for an optional.
    Option(Ty<'m>),
    /// The result of `filter` or `map`, if the items are `Copy`.
    Vec(Box<Repr<'m>>),
    Value,
    ValueRef,
}

/// The operator precedence of an expression, lowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    If,
    Or,
    And,
    Comparison,
    Prefix,
    Atom,
}

/// How an expression can fail. Only `Recoverable` errors need more than Rust's own `&&` and `||`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Failure {
    Never,
    /// The cost budget ran out. No operator ignores this error.
    Fatal,
    Recoverable,
}

impl<'m> Code<'m> {
    pub fn new(tokens: TokenStream, repr: Repr<'m>, binding: Binding) -> Self {
        Self { tokens, repr, binding, failure: Failure::Never, tried: None }
    }

    pub fn atom(tokens: TokenStream, repr: Repr<'m>) -> Self {
        Self::new(tokens, repr, Binding::Atom)
    }

    /// `result?`.
    pub fn tried(result: TokenStream, repr: Repr<'m>, failure: Failure) -> Self {
        Self { tokens: quote!(#result?), repr, binding: Binding::Atom, failure, tried: Some(result) }
    }

    /// `result?`, for an error that CEL's `&&` and `||` can recover from.
    pub fn fallible(result: TokenStream, repr: Repr<'m>) -> Self {
        Self::tried(result, repr, Failure::Recoverable)
    }

    /// `result?`, where the only error is that the cost budget ran out.
    pub fn charged(result: TokenStream, repr: Repr<'m>) -> Self {
        Self::tried(result, repr, Failure::Fatal)
    }

    pub fn failing(self, failure: Failure) -> Self {
        Self { failure: self.failure.max(failure), ..self }
    }

    /// Marks the expression as able to fail in every way that its `parts` can.
    pub fn after<'p>(self, parts: impl IntoIterator<Item = &'p Self>) -> Self
    where
        'm: 'p,
    {
        parts.into_iter().fold(self, |code, part| code.failing(part.failure))
    }

    pub fn with_repr(self, repr: Repr<'m>) -> Self {
        Self { repr, ..self }
    }

    /// `self.suffix`.
    pub fn then(&self, suffix: TokenStream, repr: Repr<'m>) -> Self {
        let receiver = self.place().within(Binding::Atom);
        Self::atom(quote!(#receiver.#suffix), repr).after([self])
    }

    /// The expression without its `&`, if it borrows a message's field.
    pub fn place(&self) -> Self {
        match (&self.repr, self.binding) {
            (Repr::Protobuf(_), Binding::Prefix) => {
                Self::atom(self.tokens.clone().into_iter().skip(1).collect(), self.repr.clone()).after([self])
            }
            _ => self.clone(),
        }
    }

    /// The value that a reference to a protobuf scalar points to.
    pub fn copied(&self, repr: Repr<'m>) -> Self {
        if self.binding == Binding::Prefix { self.place().with_repr(repr) } else { self.prefixed(quote!(*), repr) }
    }

    /// The type of the protobuf value that the expression refers to.
    pub fn protobuf(&self) -> Option<Typed<'m>> {
        if let Repr::Protobuf(typed) = self.repr { Some(typed) } else { None }
    }

    /// `self.suffix?`.
    pub fn then_try(&self, suffix: TokenStream, repr: Repr<'m>) -> Self {
        Self::fallible(self.then(suffix, Repr::Value).tokens, repr)
    }

    /// `&self`, `*self` or `!self`.
    pub fn prefixed(&self, operator: TokenStream, repr: Repr<'m>) -> Self {
        let operand = self.within(Binding::Prefix);
        Self::new(quote!(#operator #operand), repr, Binding::Prefix).after([self])
    }

    /// `function(self)`.
    pub fn passed_to(&self, function: TokenStream, repr: Repr<'m>) -> Self {
        Self::atom(quote!(#function(#self)), repr).after([self])
    }

    /// The expression, in parentheses if its precedence is lower than `binding`.
    pub fn within(&self, binding: Binding) -> TokenStream {
        if self.binding < binding { quote!((#self)) } else { self.tokens.clone() }
    }

    /// A reference to the value, or the expression itself if it is one.
    pub fn borrowed(&self) -> Self {
        match &self.repr {
            Repr::Place(ty) => self.prefixed(quote!(&), Repr::Ref(ty.clone())),
            Repr::Value => self.prefixed(quote!(&), Repr::ValueRef),
            Repr::String => self.prefixed(quote!(&), Repr::Str),
            Repr::Vec(_) => self.prefixed(quote!(&), self.repr.clone()),
            _ => self.clone(),
        }
    }

    /// `&self`, with `&*x` simplified to `x`.
    pub fn reference(&self) -> TokenStream {
        let mut tokens = self.tokens.clone().into_iter();
        match tokens.next() {
            Some(TokenTree::Punct(mark)) if mark.as_char() == '*' && self.binding == Binding::Prefix => {
                tokens.collect()
            }
            _ => self.prefixed(quote!(&), Repr::ValueRef).tokens,
        }
    }

    /// The generated type that the expression is, or refers to.
    pub fn ty(&self) -> Option<&Ty<'m>> {
        if let Repr::Place(ty) | Repr::Ref(ty) = &self.repr { Some(ty) } else { None }
    }

    /// The expression as a `cel::Result`, to end a function or closure.
    pub fn result(&self) -> TokenStream {
        self.tried.clone().unwrap_or_else(|| quote!(Ok(#self)))
    }

    pub fn is_tried(&self) -> bool {
        self.tried.is_some()
    }

    /// Whether the expression can't fail, so that skipping its evaluation changes nothing.
    pub fn is_pure(&self) -> bool {
        self.failure == Failure::Never
    }
}

impl ToTokens for Code<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

/// The pattern for a parameter, which is `_` if `body` does not use it.
pub(super) fn parameter(name: impl ToTokens, body: &TokenStream) -> TokenStream {
    let name = name.into_token_stream();
    if mentions(body, &name.to_string()) { name } else { quote!(_) }
}

/// Whether the code uses a variable of this name.
pub(super) fn mentions(code: &TokenStream, variable: &str) -> bool {
    let mut is_member = false;
    for token in code.clone() {
        match &token {
            TokenTree::Ident(name) if !is_member && name == variable => return true,
            TokenTree::Group(group) if mentions(&group.stream(), variable) => return true,
            _ => is_member = matches!(&token, TokenTree::Punct(mark) if ".:".contains(mark.as_char())),
        }
    }
    false
}
