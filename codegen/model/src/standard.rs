//! A standalone JSON Schema that is evaluated as its draft says, rather than through its nodes.

use std::collections::HashMap;

use keelgen_support::Step;
use keelgen_support::standard::Bundle;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{Node, ecma};

/// The characters that are escaped in a part of a URI.
pub(crate) const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'$');

/// The files of the schema. Its nodes still give the types, the CEL rules and the drift.
#[derive(Debug)]
pub struct Standard {
    /// The files, without their documentation.
    pub bundle: Bundle,
    /// The URI of each file, by its name in places.
    pub(crate) uris: HashMap<String, String>,
}

impl Standard {
    /// The URI of the subschema that a node was read from, or `None` if it comes from a rules file.
    pub fn uri_of(&self, node: &Node) -> Option<String> {
        let (mut pointer, mut is_pattern) = (String::new(), false);
        for step in node.place.path().0 {
            let key = key_of(step);
            let key = if is_pattern { ecma::strict(&key) } else { key };
            is_pattern = !is_pattern && key == "patternProperties";
            pointer.extend(
                ["/"].into_iter().chain(utf8_percent_encode(&key.replace('~', "~0").replace('/', "~1"), ESCAPED)),
            );
        }
        Some(format!("{}#{pointer}", self.uris.get(node.place.file()?)?))
    }
}

/// A step as a JSON pointer has it.
pub(crate) fn key_of(step: Step) -> String {
    match step {
        Step::Index(index) => index.to_string(),
        Step::Field(key) | Step::Key(key) => key,
    }
}
