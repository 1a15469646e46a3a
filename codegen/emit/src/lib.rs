//! Writes Rust types, validators and defaults from schemas.
