//! Compiles CEL's comprehension macros to calls that take closures.

use heck::ToSnakeCase;
use keelgen_model::cel::{Expr, Loop, Macro};
use keelgen_support::cel::Value;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::code::{Code, Repr, mentions, parameter};
use super::compiler::Compiler;
use super::constants;
use super::convert::{list_item, map_value};
use crate::ir::{Form, Ty};
use crate::words::is_keyword;

/// Names that the code around a closure uses, and the placeholder names that clippy disallows.
const TAKEN: [&str; 10] = ["this", "old", "root", "parent", "budget", "it", "cel", "foo", "baz", "quux"];

/// What a loop runs over, and the Rust types of its variables.
struct Range<'m> {
    items: Code<'m>,
    variables: Vec<Repr<'m>>,
}

/// A closure's parameter and body.
struct Closure<'m> {
    variables: Vec<Ident>,
    body: Code<'m>,
}

impl Closure<'_> {
    fn tokens(&self) -> TokenStream {
        let body = self.body.result();
        let parameter = parameters(&self.variables, &body);
        // A closure that only passes its parameter on is written as the function that it calls.
        match syn::parse2::<syn::ExprCall>(body.clone()) {
            Ok(syn::ExprCall { func, args, .. })
                if quote!(#args).to_string() == parameter.to_string() && args.len() == 1 =>
            {
                quote!(#func)
            }
            _ => quote!(|#parameter| #body),
        }
    }
}

impl<'m> Compiler<'_, 'm> {
    pub fn each(&mut self, each: &Loop) -> Code<'m> {
        let range = self.range(each);
        match each.kind {
            Macro::All => self.testing(each, &range, quote!(all), Repr::Bool),
            Macro::Exists => self.testing(each, &range, quote!(exists), Repr::Bool),
            Macro::ExistsOne => self.testing(each, &range, quote!(exists_one), Repr::Bool),
            Macro::Filter => {
                let item = range.variables.first().cloned().unwrap_or(Repr::Value);
                list_of(self.testing(each, &range, quote!(filter), Repr::Value), item)
            }
            Macro::Map => {
                let (items, item) = self.transforming(each, &range, |this, body| this.list_item(body));
                list_of(items, item)
            }
            Macro::TransformMap => self.keyed(each, &range).passed_to(quote!(cel::Value::map), Repr::Value),
            Macro::TransformMapEntry => {
                let (maps, _) = self.transforming(each, &range, |this, body| this.owned_value(body));
                Code::fallible(quote!(cel::entries(budget, #maps)), Repr::Value)
            }
            Macro::SortBy => {
                let keyed = self.keyed(each, &range);
                Code::fallible(quote!(cel::lists::sort_by(budget, #keyed)), Repr::Value)
            }
        }
    }

    /// Compiles the size of a `filter` without building the list.
    pub fn count(&mut self, each: &Loop) -> Code<'m> {
        let range = self.range(each);
        self.testing(each, &range, quote!(count), Repr::Int)
    }

    fn testing(&mut self, each: &Loop, range: &Range<'m>, method: TokenStream, repr: Repr<'m>) -> Code<'m> {
        let test = self.closure(each, range, |this| this.condition(&each.body).code());
        run(each, method, range, &[test], repr)
    }

    /// Returns a `Vec` of each iteration's result after `finish`, and the type of its items.
    fn transforming(
        &mut self,
        each: &Loop,
        range: &Range<'m>,
        finish: impl Fn(&mut Self, Code<'m>) -> Code<'m>,
    ) -> (Code<'m>, Repr<'m>) {
        let filter = each.filter.as_ref().map(|filter| self.closure(each, range, |this| this.condition(filter).code()));
        let transform = self.closure(each, range, |this| {
            let body = this.expr(&each.body);
            finish(this, body)
        });
        let item = transform.body.repr.clone();
        let method = if filter.is_some() { quote!(filter_map) } else { quote!(map) };
        (run(each, method, range, &Vec::from_iter(filter.into_iter().chain([transform])), Repr::Value), item)
    }

    /// Returns a `Vec` that pairs each iteration's first variable with its result.
    fn keyed(&mut self, each: &Loop, range: &Range<'m>) -> Code<'m> {
        let pair = |this: &mut Self, body| {
            let (key, body) = (this.owned_value(this.variable(&each.first)), this.owned_value(body));
            Code::atom(quote!((#key, #body)), Repr::Value).after([&key, &body])
        };
        self.transforming(each, range, pair).0
    }

    /// Converts the body of a `map` to a list item: a `Copy` type if possible, or else a `cel::Value`.
    fn list_item(&self, body: Code<'m>) -> Code<'m> {
        match body.repr {
            Repr::Bool | Repr::Int | Repr::Double | Repr::Str => body,
            Repr::Place(_) | Repr::Ref(_) => body.borrowed(),
            _ => self.owned_value(body),
        }
    }

    fn range(&mut self, each: &Loop) -> Range<'m> {
        let (range, is_pair) =
            (constant_array(&each.range).unwrap_or_else(|| self.expr(&each.range)), each.second.is_some());
        let of_list = |items: Code<'m>, item| match is_pair {
            true => {
                Range { items: items.passed_to(quote!(cel::indexed), Repr::Value), variables: vec![Repr::Int, item] }
            }
            false => Range { items, variables: vec![item] },
        };
        if let Repr::Vec(item) = &range.repr {
            return of_list(range.clone(), Repr::clone(item));
        }
        if let Some((typed, element)) = range.protobuf().and_then(|typed| Some((typed, typed.element()?))) {
            return match typed.key().map(Repr::Protobuf) {
                None => of_list(range, Repr::Protobuf(element)),
                Some(key) if is_pair => Range { items: range, variables: vec![key, Repr::Protobuf(element)] },
                Some(key) => Range { items: range.then(quote!(keys()), Repr::Value), variables: vec![key] },
            };
        }
        if let Some(item) = range.ty().and_then(list_item) {
            return of_list(range.borrowed(), Repr::Ref(item.clone()));
        }
        if let Some((map, value)) = range.ty().and_then(|map| Some((map, map_value(map)?))) {
            let key = Repr::Ref(Ty { form: Form::String, ..map.clone() });
            return if is_pair {
                Range { items: range.borrowed(), variables: vec![key, Repr::Ref(value.clone())] }
            } else {
                Range { items: range.then(quote!(keys()), Repr::Value), variables: vec![key] }
            };
        }
        let (method, variables) = if is_pair { (quote!(pairs()), 2) } else { (quote!(elements()), 1) };
        Range { items: self.any_value(range).then_try(method, Repr::Value), variables: vec![Repr::Value; variables] }
    }

    fn closure(&mut self, each: &Loop, range: &Range<'m>, body: impl FnOnce(&mut Self) -> Code<'m>) -> Closure<'m> {
        let names = [&each.first].into_iter().chain(&each.second).map(String::as_str);
        self.loops += 1;
        let (variables, body) = self.binding(&Vec::from_iter(names.zip(range.variables.iter().cloned())), body);
        self.loops -= 1;
        Closure { variables, body }
    }

    /// Runs `compile` with more variables in scope, and also returns their Rust names.
    pub fn binding<T>(
        &mut self,
        variables: &[(&str, Repr<'m>)],
        compile: impl FnOnce(&mut Self) -> T,
    ) -> (Vec<Ident>, T) {
        let (outer, present) = (self.variables.len(), self.present.clone());
        let mut idents = Vec::new();
        for (name, repr) in variables {
            let ident = self.free_name(name);
            let mut variable = Code::atom(quote!(#ident), repr.clone());
            if matches!(repr, Repr::Value) {
                variable = variable.then_try(quote!(read()), Repr::ValueRef);
            }
            self.declare(name, variable);
            self.present.retain(|path| path.first().is_none_or(|variable| variable != name));
            idents.push(ident);
        }
        let compiled = compile(self);
        self.variables.truncate(outer);
        self.present = present;
        (idents, compiled)
    }

    fn free_name(&self, written: &str) -> Ident {
        let mut name = written.to_snake_case();
        if !name.starts_with(|first: char| first.is_ascii_lowercase()) {
            name.insert_str(0, "item");
        }
        let is_taken =
            |name: &str| TAKEN.contains(&name) || is_keyword(name) || ["self", "super", "crate"].contains(&name);
        while is_taken(&name) || self.variables.iter().any(|(_, code)| mentions(&code.tokens, &name)) {
            name.push('_');
        }
        format_ident!("{name}")
    }
}

fn run<'m>(each: &Loop, method: TokenStream, range: &Range<'m>, closures: &[Closure<'m>], repr: Repr<'m>) -> Code<'m> {
    let (cost, items, arguments) =
        (Literal::usize_unsuffixed(each.cost), &range.items, closures.iter().map(Closure::tokens));
    let call = Code::charged(quote!(budget.each(#cost).#method(#items, #(#arguments),*)), repr);
    call.after(closures.iter().map(|closure| &closure.body).chain([items]))
}

fn list_of<'m>(items: Code<'m>, item: Repr<'m>) -> Code<'m> {
    match item {
        Repr::Value => items.passed_to(quote!(cel::Value::list), Repr::Value),
        copyable => items.with_repr(Repr::Vec(Box::new(copyable))),
    }
}

/// A constant list of strings, as an array.
fn constant_array<'m>(range: &Expr) -> Option<Code<'m>> {
    let Value::List(list) = range.constant()? else { return None };
    let items = list.items().iter().map(constants::constant);
    let is_texts = !list.items().is_empty() && list.items().iter().all(|item| item.as_str().is_some());
    is_texts.then(|| Code::atom(quote!([#(#items),*]), Repr::Vec(Box::new(Repr::Str))))
}

/// The closure pattern for `variables`, with `_` for those that the body does not use.
pub(super) fn parameters(variables: &[Ident], body: &TokenStream) -> TokenStream {
    let patterns = variables.iter().map(|name| parameter(name, body));
    if variables.len() == 1 { quote!(#(#patterns)*) } else { quote!((#(#patterns),*)) }
}
