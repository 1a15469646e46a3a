//! A separate program, which `mod.rs` builds so that the libraries we compare with stay out of the workspace. It prints
//! a line of JSON for each row of the table.

#[path = "../race.rs"]
mod race;

/// buffa's types, and protovalidate-buffa's validators for them.
#[allow(warnings, reason = "the code is generated")]
mod shop {
    pub mod v1 {
        // The validators name enums by their full path.
        use crate::shop;

        include!(concat!(env!("OUT_DIR"), "/shop.v1.mod.rs"));
        include!(concat!(env!("OUT_DIR"), "/shop.v1.validate.rs"));
    }
}

use std::error::Error;
use std::hint::black_box;

use buffa::Message as _;
use orders::prost::Message as _;
use orders::shop::v1::Order;
use orders::{ProtoJson, Validate as _};
use prost_reflect::{DescriptorPool, DynamicMessage};
use protovalidate_buffa::Validate as _;
use race::{print, race};
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// One order, in the form that each library validates.
struct Contenders {
    ours: Order,
    compiled: shop::v1::Order,
    /// prost-protovalidate copies this in each call. A prost struct it would have to encode and decode instead.
    dynamic: DynamicMessage,
    interpreter: prost_protovalidate::Validator,
}

fn main() -> Result<()> {
    let valid: Value = serde_json::from_str(include_str!("order.json"))?;
    let mut invalid = valid.clone();
    invalid["customer"]["email"] = json!("maria.keller.example.com");
    invalid["items"][1]["sku"] = json!("tea-2071");
    invalid["currency"] = json!("CHF");
    invalid["discountCents"] = json!("7000");

    let (valid, invalid) = (Contenders::new(&valid)?, Contenders::new(&invalid)?);
    valid.assert_violations(&[])?;
    invalid.assert_violations(&["order.discount", "string.email", "string.in", "string.pattern"])?;
    valid.time("A valid order", true);
    invalid.time("An order with four violations", false);
    Ok(())
}

impl Contenders {
    fn new(order: &Value) -> Result<Self> {
        let pool = DescriptorPool::decode(&include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/order.binpb"))[..])?;
        let descriptor = pool.get_message_by_name("shop.v1.Order").ok_or("there is no `Order`")?;
        let dynamic = DynamicMessage::deserialize(descriptor, order)?;
        let bytes = dynamic.encode_to_vec();
        Ok(Self {
            ours: Order::decode(bytes.as_slice())?,
            compiled: shop::v1::Order::decode_from_slice(&bytes)?,
            dynamic,
            interpreter: prost_protovalidate::Validator::new(),
        })
    }

    /// Checks that each library reports exactly these rule ids, which are sorted.
    fn assert_violations(&self, expected: &[&str]) -> Result<()> {
        let assert = |library: &str, ids: Option<Vec<String>>| {
            assert_eq!(ids.is_none(), expected.is_empty(), "{library} has another verdict: {ids:?}");
            let mut ids = ids.unwrap_or_default();
            ids.sort_unstable();
            assert_eq!(ids, expected, "{library} reports other rules");
        };
        let ours = self.ours.validate().err().map(|report| Order::violations(&report).violations);
        assert("keelgen", ours.map(|all| all.iter().map(|it| it.rule_id().to_owned()).collect()));
        let compiled = self.compiled.validate().err().map(|error| error.violations);
        assert("protovalidate-buffa", compiled.map(|all| all.iter().map(|it| it.rule_id.to_string()).collect()));
        let interpreted = match self.interpreter.validate(&self.dynamic) {
            Ok(()) => None,
            Err(prost_protovalidate::Error::Validation(error)) => Some(error.into_violations()),
            Err(error) => return Err(error.into()),
        };
        assert("prost-protovalidate", interpreted.map(|all| all.iter().map(|it| it.rule_id().to_owned()).collect()));
        Ok(())
    }

    fn time(&self, work: &str, is_valid: bool) {
        let [ours, compiled, interpreted] = race([
            &|| black_box(black_box(&self.ours).validate()).is_ok() == is_valid,
            &|| black_box(black_box(&self.compiled).validate()).is_ok() == is_valid,
            &|| black_box(self.interpreter.validate(black_box(&self.dynamic))).is_ok() == is_valid,
        ]);
        print(&format!("{work}: `validate()` vs. prost-protovalidate"), [ours, interpreted]);
        print(&format!("{work}: `validate()` vs. protovalidate-buffa"), [ours, compiled]);
    }
}
