//! The `keelgen` binary.

/// Generating and comparing make millions of small values. This allocator saves a fifth of their time.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    keelgen::main()
}
