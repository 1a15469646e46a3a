//! Compiles comparisons and `in` to Rust's own operators, where those behave like CEL's.

use keelgen_model::Keyword;
use keelgen_model::cel::Expr;
use keelgen_support::cel::Value;
use keelgen_support::structure::ListType;
use quote::quote;

use super::code::{Code, Failure, Repr};
use super::compiler::Compiler;
use super::condition::{Condition, Relation};
use super::constants;
use super::convert::{list_item, map_value, reads_cleanly};
use crate::ir::{Form, Ty, TypeId};

/// Comparing a string whose `maxLength` is at most this is not charged to the cost budget.
const SHORT_TEXT: usize = 4096;

fn has_short_limit(ty: &Ty<'_>) -> bool {
    ty.node.keywords.iter().any(|it| matches!(it, Keyword::MaxLength(..=SHORT_TEXT)))
}

impl<'m> Compiler<'_, 'm> {
    pub fn compare(
        &self,
        relation: Relation,
        written: &[Expr],
        left: &Code<'m>,
        right: &Code<'m>,
    ) -> Option<Condition<'m>> {
        let plainly = |left: Code<'m>, right: Code<'m>| Some(Condition::Comparison(relation, Box::new([left, right])));
        let by_ordering = |ordering: Code<'m>| {
            let tests = [relation, relation.opposite()].map(|relation| {
                let [.., test] = relation.rust_forms();
                ordering.then(quote!(#test()), Repr::Bool).after([left, right])
            });
            Some(Condition::Test(Box::new(tests)))
        };
        if let Some((a, b)) = self.text(left).zip(self.text(right)) {
            let is_constant = written.iter().any(|operand| operand.constant().is_some());
            if self.loops > 0 && !is_constant && !self.is_short(left) && !self.is_short(right) {
                let (a, b) = (a.borrowed(), b.borrowed());
                return by_ordering(Code::charged(quote!(cel::compare_texts(budget, #a, #b)), Repr::Value));
            }
            let is_empty = |text: &Code| text.tokens.to_string() == "\"\"";
            return match (&a.repr, &b.repr) {
                _ if relation.is_equality() && is_empty(&a) != is_empty(&b) => {
                    let text = if is_empty(&a) { b } else { a };
                    Some(
                        Condition::test(text.then(quote!(is_empty()), Repr::Bool))
                            .negated_if(relation == Relation::Unequal),
                    )
                }
                (Repr::Place(_), Repr::Place(_)) | (Repr::Ref(_), Repr::Ref(_)) => plainly(a, b),
                (_, Repr::Str) | (Repr::Str, _) if relation.is_equality() => plainly(a, b),
                _ => plainly(self.str(&a)?, self.str(&b)?),
            };
        }
        match (&left.repr, &right.repr) {
            (Repr::Int, Repr::Int) | (Repr::Uint, Repr::Uint) | (Repr::Duration, Repr::Duration) => {
                plainly(left.clone(), right.clone())
            }
            (Repr::Bytes, Repr::Bytes) if self.is_protovalidate => plainly(left.clone(), right.clone()),
            (Repr::Timestamp, Repr::Timestamp) => {
                plainly(left.then(quote!(instant()), Repr::Value), right.then(quote!(instant()), Repr::Value))
            }
            (Repr::Int, Repr::Uint) if let Some(number) = written.last().and_then(constants::whole_number) => {
                plainly(left.clone(), constants::constant(&Value::Int(number)))
            }
            (Repr::Int, Repr::Uint) | (Repr::Uint, Repr::Int) => plainly(
                left.passed_to(quote!(i128::from), Repr::Value),
                right.passed_to(quote!(i128::from), Repr::Value),
            ),
            (Repr::Double, Repr::Double) if relation.is_equality() || written.iter().all(|it| self.is_ordered(it)) => {
                plainly(left.clone(), right.clone())
            }
            (Repr::Double, Repr::Double) => {
                by_ordering(Code::fallible(quote!(cel::compare_doubles(#left, #right)), Repr::Value))
            }
            _ if relation.is_equality() && self.compares_like_rust(left.ty()?, right.ty()?, &mut Vec::new()) => {
                match (&left.repr, &right.repr) {
                    (Repr::Place(_), Repr::Ref(_)) | (Repr::Ref(_), Repr::Place(_)) => {
                        plainly(left.borrowed(), right.borrowed())
                    }
                    _ => plainly(left.clone(), right.clone()),
                }
            }
            _ => None,
        }
    }

    fn is_short(&self, text: &Code<'m>) -> bool {
        text.ty().is_some_and(|ty| self.is_enum(ty) || has_short_limit(ty))
    }

    /// Whether both are the same Rust type and its `==` behaves like CEL's. Inside a loop it must also be cheap.
    fn compares_like_rust(&self, a: &Ty<'m>, b: &Ty<'m>, visited: &mut Vec<TypeId>) -> bool {
        let is_quick = self.loops == 0;
        a.nullable == b.nullable
            && reads_cleanly(a)
            && reads_cleanly(b)
            && match (&a.form, &b.form) {
                (Form::Bool, Form::Bool) | (Form::I32, Form::I32) | (Form::I64, Form::I64) | (Form::F64, Form::F64) => {
                    true
                }
                (Form::String, Form::String) | (Form::IntOrString, Form::IntOrString) => is_quick || has_short_limit(a),
                (Form::List(x), Form::List(y)) => {
                    is_quick && a.node.list_type == ListType::Atomic && self.compares_like_rust(x, y, visited)
                }
                (Form::Map(x), Form::Map(y)) => is_quick && self.compares_like_rust(x, y, visited),
                (Form::Named(x), Form::Named(y)) if x == y && !visited.contains(x) => {
                    visited.push(*x);
                    let body = self.module.and_then(|module| module.struct_of(a));
                    let fields = body.filter(|body| body.allowed_extra().is_none()).map(|body| &body.fields);
                    self.is_enum(a)
                        || fields.is_some_and(|all| {
                            all.iter().all(|field| self.compares_like_rust(&field.ty, &field.ty, visited))
                        })
                }
                (Form::Named(x), Form::Named(y)) => x == y,
                _ => false,
            }
    }

    /// `item in container`.
    pub fn is_in(&self, item: &Code<'m>, written: &Expr, container: &Code<'m>) -> Option<Condition<'m>> {
        if let Some(Value::List(list)) = written.constant() {
            let subject = if matches!(item.repr, Repr::Int | Repr::Uint | Repr::Duration) {
                item.clone()
            } else {
                self.str(item)?
            };
            let members: Vec<_> = list.items().iter().map(constants::constant).collect();
            let is_alike =
                |member: &Code| std::mem::discriminant(&member.repr) == std::mem::discriminant(&subject.repr);
            let wanted = subject.reference();
            let test = Code::atom(quote!([#(#members),*].contains(#wanted)), Repr::Bool).after([item]);
            return members.iter().all(is_alike).then(|| Condition::test(test));
        }
        let ty = container.ty()?;
        if map_value(ty).is_some() {
            // CEL evaluates the key first, but the order only matters if both can fail.
            let in_order = item.failure != Failure::Recoverable || container.failure != Failure::Recoverable;
            return self.index_optional(container, item).filter(|_| in_order).map(|found| Condition::is_some(&found));
        }
        let member = list_item(ty).filter(|member| self.is_text(member))?;
        let list = match self.module?.def_of(member).map(|def| def.ident()) {
            Some(enumeration) => container.then(quote!(iter().map(#enumeration::as_str)), Repr::Value),
            None => container.borrowed(),
        };
        let text = self.text(item)?.borrowed();
        Some(Condition::test(
            Code::charged(quote!(cel::is_among(budget, #text, #list)), Repr::Bool).after([item, container]),
        ))
    }
}
