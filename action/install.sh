#!/usr/bin/env bash
# Builds keelgen from the action's own source code, into $ROOT.
set -euo pipefail

# The repository under test may pin another toolchain.
cd "$GITHUB_ACTION_PATH"
rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
rustup toolchain install --no-self-update --profile minimal "$rust"
cargo "+$rust" install --locked --path cli --root "$ROOT" --target-dir "$RUNNER_TEMP/keelgen-build"
