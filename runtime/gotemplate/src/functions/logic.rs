//! Sprig's functions that test values and choose between them.

use super::{ANY, Function};
use crate::error::fail;
use crate::value::Value;

pub(super) const ALL: &[Function] = &[
    ("default", ANY, |a| Ok(a.values.get(1).filter(|it| it.is_true()).unwrap_or(a.any(0)?).clone())),
    ("empty", 1, |a| Ok((!a.any(0)?.is_true()).into())),
    ("coalesce", ANY, |a| Ok(a.values.iter().find(|it| it.is_true()).cloned().unwrap_or_default())),
    ("all", ANY, |a| Ok(a.values.iter().all(Value::is_true).into())),
    ("any", ANY, |a| Ok(a.values.iter().any(Value::is_true).into())),
    ("ternary", 3, |a| match a.any(2)? {
        Value::Bool(test) => a.any(usize::from(!test)).cloned(),
        _ => a.wrong(2, "a bool"),
    }),
    ("fail", 1, |a| fail(a.text(0)?)),
    ("kindOf", 1, |a| Ok(a.any(0)?.kind().into())),
    ("kindIs", 2, |a| Ok((a.text(0)? == a.any(1)?.kind()).into())),
];
