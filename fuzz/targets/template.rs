//! Fuzzes the Go templates of ClusterClass patches.
#![no_main]

use keelgen_gotemplate::{Data, Dialect, Template};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let data = json!({"s": "a b", "n": 3, "t": true, "nil": null, "l": ["a", 1], "m": {"a": {"b": "v1.2.3"}}});
    if let Ok(template) = Template::parse(text, Dialect::Patch) {
        let [first, second] = [(); 2].map(|()| template.render(&Data::new(&data)).map_err(|error| error.to_string()));
        assert_eq!(first, second);
    }
});
