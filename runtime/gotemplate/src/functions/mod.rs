//! The functions that a template can call: Go's in `builtin`, and Sprig's in the other modules.

mod builtin;
mod collections;
mod encoding;
mod logic;
mod numbers;
mod patterns;
pub(crate) mod semver;
mod strings;

use crate::Dialect;
use crate::error::{Error, Result, fail};
use crate::limits::{Budget, check_bytes};
use crate::value::{Map, Value};

/// A name, the number of arguments and the body.
type Function = (&'static str, usize, fn(&Args) -> Result<Value>);

/// Any number of arguments. The body fails if it reads one that is absent.
const ANY: usize = usize::MAX;

const SPRIG: [&[Function]; 7] =
    [strings::ALL, logic::ALL, collections::ALL, numbers::ALL, encoding::ALL, patterns::ALL, semver::ALL];

/// Their `must` twins differ only in how Go reports the failure.
const TWINS: &str = "append compact first has initial last prepend push rest reverse slice uniq without \
    regexFind regexFindAll regexReplaceAll regexReplaceAllLiteral regexSplit toRawJson";

/// The rest of Sprig as Cluster API offers it.
const UNSUPPORTED: &str = "abbrev abbrevboth add1f addf adler32sum ago b32dec b32enc bcrypt biggest buildCustomCert \
    camelcase chunk decryptAES deepCopy derivePassword divf duration durationRound encryptAES genCA genCAWithKey \
    genPrivateKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey hello htpasswd \
    initials kebabcase merge mergeOverwrite mulf mustChunk mustDateModify mustDeepCopy mustMerge mustMergeOverwrite \
    mustToDate must_date_modify osBase osClean osDir osExt osIsAbs plural randInt seq set sha1sum shuffle snakecase \
    subf swapcase toDate toDecimal typeIs typeIsLike typeOf unixEpoch unset untitle urlJoin urlParse wrap wrapWith";

pub(crate) fn find(name: &str, dialect: Dialect) -> Result<&'static Function> {
    let has_sprig = dialect == Dialect::Patch;
    let twin = name.strip_prefix("must").filter(|rest| has_sprig && rest.starts_with(char::is_uppercase));
    let twin =
        twin.and_then(|rest| TWINS.split(' ').find(|it| it.get(1..) == rest.get(1..) && it.eq_ignore_ascii_case(rest)));
    // Sprig comes first, because its `slice` hides Go's.
    let tables = SPRIG.into_iter().filter(|_| has_sprig).chain([builtin::ALL]);
    match tables.flatten().find(|function| function.0 == twin.unwrap_or(name)) {
        Some(function) => Ok(function),
        None if has_sprig && UNSUPPORTED.split(' ').any(|it| it == name) => {
            Err(Error::unsupported(&format!("Sprig's function `{name}`")))
        }
        None if has_sprig => fail(format!("Cluster API has no function `{name}`")),
        None => fail(format!("Cluster API has no function `{name}` in this template, which has only Go's own")),
    }
}

pub(crate) fn call(name: &str, dialect: Dialect, values: &[Value], budget: &Budget) -> Result<Value> {
    let (_, count, body) = *find(name, dialect)?;
    let checked = || {
        if count != ANY && count != values.len() {
            return fail(format!("the number of arguments must be {count}, not {}", values.len()));
        }
        // These build nothing, so large data and long loops may use them freely.
        if matches!(name, "and" | "or" | "not" | "len" | "index" | "get" | "hasKey" | "default" | "empty") {
            return body(&Args { values, budget });
        }
        let total = values.iter().map(|value| budget.admit(value)).sum::<Result<usize>>()?;
        // A function that takes many arguments may join them.
        if count == ANY {
            check_bytes(total)?;
        }
        let result = body(&Args { values, budget })?;
        budget.admit(&result).map(|_| result)
    };
    checked().map_err(|error| error.in_function(name))
}

/// A call's arguments, read with the types that Go demands.
pub(crate) struct Args<'a> {
    values: &'a [Value],
    budget: &'a Budget,
}

impl<'a> Args<'a> {
    fn any(&self, index: usize) -> Result<&'a Value> {
        self.values.get(index).ok_or_else(|| Error::new("there are too few arguments"))
    }

    fn from(&self, index: usize) -> &'a [Value] {
        self.values.get(index..).unwrap_or_default()
    }

    fn wrong<T>(&self, index: usize, expected: &str) -> Result<T> {
        fail(format!("argument {} must be {expected}, not {}", index + 1, self.any(index)?.describe()))
    }

    fn text(&self, index: usize) -> Result<&'a str> {
        if let Value::String(text) = self.any(index)? { Ok(text) } else { self.wrong(index, "a string") }
    }

    fn texts(&self, start: usize) -> Result<Vec<&'a str>> {
        (start..self.values.len()).map(|index| self.text(index)).collect()
    }

    fn int(&self, index: usize) -> Result<i64> {
        if let Value::Int(number) = self.any(index)? { Ok(*number) } else { self.wrong(index, "an int") }
    }

    fn count(&self, index: usize) -> Result<usize> {
        usize::try_from(self.int(index)?).or_else(|_| fail(format!("argument {} is negative", index + 1)))
    }

    fn list(&self, index: usize) -> Result<&'a [Value]> {
        if let Value::List(items) = self.any(index)? { Ok(items) } else { self.wrong(index, "a list") }
    }

    fn map(&self, index: usize) -> Result<&'a Map> {
        static EMPTY: Map = Map::new();
        match self.any(index)? {
            Value::Map(map) => Ok(map),
            Value::Missing => Ok(&EMPTY),
            _ => self.wrong(index, "a map"),
        }
    }

    fn maps(&self, start: usize) -> Result<Vec<&'a Map>> {
        (start..self.values.len()).map(|index| self.map(index)).collect()
    }
}

/// Go would cut a character in two, which a Rust string cannot hold.
fn utf8(bytes: Option<&[u8]>) -> Result<Value> {
    let bytes = bytes.ok_or_else(|| Error::new("an index is out of range"))?;
    str::from_utf8(bytes).map(Value::from).map_err(|_| Error::unsupported("text that is not UTF-8"))
}
