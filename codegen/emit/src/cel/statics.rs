//! The `static`s at the top of a rule's function.

use std::cell::RefCell;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::code::mentions;

/// Values of one type, each declared once.
pub(super) struct Statics {
    stem: &'static str,
    ty: TokenStream,
    values: RefCell<Vec<TokenStream>>,
}

impl Statics {
    pub fn new(stem: &'static str, ty: TokenStream) -> Self {
        Self { stem, ty, values: RefCell::default() }
    }

    /// The name of the `static` that holds this constant expression.
    pub fn name_of(&self, value: TokenStream) -> Ident {
        let (mut values, text) = (self.values.borrow_mut(), value.to_string());
        let position = values.iter().position(|known| known.to_string() == text).unwrap_or(values.len());
        if position == values.len() {
            values.push(value);
        }
        self.name(position)
    }

    /// Declares the statics that `body` uses. Others may be unused because a constant condition was folded away.
    pub fn used_by(&self, body: &TokenStream) -> TokenStream {
        let (ty, values) = (&self.ty, self.values.borrow());
        let named = values.iter().enumerate().map(|(position, value)| (self.name(position), value));
        let used = named.filter(|(name, _)| mentions(body, &name.to_string()));
        used.map(|(name, value)| quote!(static #name: #ty = #value;)).collect()
    }

    fn name(&self, position: usize) -> Ident {
        if position == 0 { format_ident!("{}", self.stem) } else { format_ident!("{}_{}", self.stem, position + 1) }
    }
}
