#!/usr/bin/env bash
# Chooses the folder for the binary and its cache key, which depends on the source code and on the runner's image.
set -euo pipefail

cd "$GITHUB_ACTION_PATH"
# A ref such as `main` can name different code in each run, and the action is unpacked without its history.
sources=$(find . \( -name .git -o -name target \) -prune -o -type f -print | LC_ALL=C sort |
  git hash-object --stdin-paths | git hash-object --stdin)
root=$RUNNER_TEMP/keelgen
{
  echo "key=keelgen-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$sources"
  echo "root=$root"
} >>"$GITHUB_OUTPUT"
echo "$root/bin" >>"$GITHUB_PATH"
