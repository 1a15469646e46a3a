//! The same program as the `keelgen` binary.

fn main() -> std::process::ExitCode {
    keelgen::main()
}
