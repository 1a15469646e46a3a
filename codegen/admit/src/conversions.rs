//! Makes the conversions of loaded schemas ready to apply.

use keelgen_model::Api;
use keelgen_model::cel::Expression;
use keelgen_support::cel::{Budget, Result, Value};
use keelgen_support::conversion::{Conversion, Conversions};

use crate::eval::evaluate;

/// The conversions that conversions files declare for `apis`.
pub fn conversions(apis: &[Api]) -> Conversions<'_> {
    let mut all = Vec::new();
    for api in apis {
        for declared in &api.added.conversions {
            let functions = declared.expressions.iter().map(function).collect();
            all.push(Conversion::new(declared.table.clone(), api.root(), functions));
        }
    }
    all.into_iter().collect()
}

fn function(expression: &Expression) -> impl Fn(&Value, &Value, &Budget) -> Result<Value> {
    move |this, parent, budget| evaluate(expression, &[("self", this.clone()), ("parent", parent.clone())], budget)
}
