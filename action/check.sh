#!/usr/bin/env bash
# Checks that the generated code is up to date, compares the schemas with the base, and writes the job's summary.
set -euo pipefail

# The merge base must be in the clone, and actions/checkout fetches a single commit by default.
if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
  git fetch --quiet --no-tags --unshallow origin '+refs/heads/*:refs/remotes/origin/*' "$(git rev-parse HEAD)"
fi

if [ -n "${BASE:-}" ]; then
  # A checkout has other branches only as remote ones.
  base=$BASE
  git rev-parse --verify --quiet "$base^{commit}" >/dev/null || base=origin/$BASE
elif [ -n "${GITHUB_BASE_REF:-}" ]; then
  base=origin/$GITHUB_BASE_REF
elif git cat-file -e "${BEFORE:-none}^{commit}" 2>/dev/null; then
  base=$BEFORE
else
  # A new branch, a forced push or a scheduled run has no earlier commit of its own.
  base=$(git rev-parse --verify --quiet HEAD^ || echo HEAD)
fi

status=0
keelgen generate --check || status=$?
if [ "$status" -ne 0 ]; then
  echo '::error::The generated code is out of date, or could not be checked. See the log of this step.'
  printf '**The generated code is out of date, or could not be checked.**\n\n' >>"$GITHUB_STEP_SUMMARY"
fi

diff=(keelgen diff "--base=$base" "--fail-on=${FAIL_ON:-breaking}")
compared=0
"${diff[@]}" --format github || compared=$?
if [ "$compared" -gt 1 ]; then
  echo '::error::The schemas could not be compared. See the log of this step.'
  printf '**The schemas could not be compared.**\n' >>"$GITHUB_STEP_SUMMARY"
else
  # This gives the same status and messages again.
  "${diff[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
fi
exit $((compared > status ? compared : status))
