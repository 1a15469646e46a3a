//! The `keelgen` binary.

/// `generate` and `diff` allocate millions of small values. This allocator saves a fifth of their run time.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    keelgen::main()
}
