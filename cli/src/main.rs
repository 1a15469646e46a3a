//! The `keelgen` binary.

fn main() -> std::process::ExitCode {
    keelgen::main()
}
