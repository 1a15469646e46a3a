//! Judges a document against a schema at run time, as kube-apiserver would.

#[cfg_attr(not(test), expect(dead_code, reason = "nothing evaluates rules yet"))]
mod eval;
