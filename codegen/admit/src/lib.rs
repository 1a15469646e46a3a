//! Judges a document against a schema at run time, as kube-apiserver would.
