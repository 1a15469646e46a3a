//! The function that an expression becomes: its parameters, its statics and its body.

use keelgen_model::cel::{Expect, Expression};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::code::{Code, Repr, mentions, parameter};
use super::compiler::Compiler;
use crate::ir::{Module, Ty};
use crate::shared::types;

/// Compiles a rule or a `messageExpression`. As elsewhere in this file, the tokens start at the parameter list.
///
/// With `is_json`, the function receives the value as JSON, regardless of `ty`.
pub(crate) fn rule<'m>(
    module: &Module<'m>,
    expression: &Expression,
    ty: &Ty<'m>,
    is_json: bool,
    optional_old: bool,
    expect: Expect,
) -> TokenStream {
    let mut compiler = Compiler::new(Some(module));
    let rust_type = if is_json { quote!(json::Value) } else { types::of(module, ty) };
    let ty = Ty { nullable: false, ..ty.clone() };
    let old = if optional_old { Repr::Option(ty.clone()) } else { Repr::Ref(ty.clone()) };
    let mut preludes = Vec::new();
    for (variable, local, repr) in [("self", quote!(this), Repr::Ref(ty)), ("oldSelf", quote!(old), old)] {
        let mut prelude = TokenStream::new();
        if variable == "oldSelf" && !optional_old {
            prelude.extend(quote!(let old = cel::field(old, "oldSelf")?;));
        }
        let mut code = Code::atom(local.clone(), repr);
        if is_json {
            let view = compiler.view(&code);
            prelude.extend(quote!(let #local = &#view;));
            code.repr = Repr::ValueRef;
        }
        compiler.declare(variable, code);
        preludes.push((local.to_string(), prelude));
    }
    scoped(compiler, expression, expect, preludes, &rust_type)
}

/// Compiles a function that takes a `check::Scope`. Each prelude defines a local, and is emitted only if that is used.
pub(super) fn scoped(
    mut compiler: Compiler<'_, '_>,
    expression: &Expression,
    expect: Expect,
    preludes: Vec<(String, TokenStream)>,
    rust_type: &TokenStream,
) -> TokenStream {
    let (body, result) = match expect {
        Expect::Bool => (compiler.condition(expression.root()).code().result(), quote!(bool)),
        _ => (compiler.message(expression.root()).result(), quote!(String)),
    };
    let preludes = preludes.into_iter().filter(|(local, _)| mentions(&body, local)).map(|(_, prelude)| prelude);
    let body = quote!(#(#preludes)* #body);
    let used =
        [quote!(this), quote!(old), quote!(budget)].into_iter().filter(|name| mentions(&body, &name.to_string()));
    let (scope, unpacking) = match used.collect::<Vec<_>>().as_slice() {
        [] => (quote!(_), quote!()),
        all @ [_, _, _] => (quote!(scope), quote!(let check::Scope { #(#all),* } = scope;)),
        some => (quote!(scope), quote!(let check::Scope { #(#some,)* .. } = scope;)),
    };
    let statics = compiler.statics(&body);
    quote!((#scope: check::Scope<'_, #rust_type>) -> cel::Result<#result> { #statics #unpacking #body })
}

/// The function of an expression that computes a value from `self` and one `other` variable, such as `root`.
pub(crate) fn of_values(expression: &Expression, other: &str) -> TokenStream {
    let other_local = format_ident!("{other}");
    let mut compiler = Compiler::new(None);
    compiler.declare("self", Code::atom(quote!(this), Repr::ValueRef));
    compiler.declare(other, Code::atom(quote!(#other_local), Repr::ValueRef));
    let body = compiler.value(expression.root()).result();
    let statics = compiler.statics(&body);
    let [this, other, budget] = [quote!(this), quote!(#other_local), quote!(budget)].map(|name| parameter(name, &body));
    quote! {
        (#this: &cel::Value, #other: &cel::Value, #budget: &cel::Budget) -> cel::Result<cel::Value> { #statics #body }
    }
}
