//! The `keelgen` command.

fn main() {}
