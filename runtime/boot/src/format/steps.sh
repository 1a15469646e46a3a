# shellcheck shell=sh disable=SC2317
keelgen_step() { echo "$1" >|/run/cluster-api/bootstrap-step; }
keelgen_ready() { : >|/run/cluster-api/bootstrap-ready; }
keelgen_finish() {
  code=$?
  cd /run/cluster-api || exit 1
  read -r step <bootstrap-step
  if [ "$code" = 0 ] && [ -e bootstrap-ready ]; then
    rm -f bootstrap-step bootstrap-ready
    echo success >bootstrap-success.complete
    exit
  fi
  rm -f bootstrap-step bootstrap-ready bootstrap-success.complete
  printf 'step=%s\nexit_code=%s\n' "$step" "$code" >bootstrap-failure
  echo "bootstrap failed: $step exited with status $code" >&2
  exit $((code ? code : 1))
}
mkdir -p /run/cluster-api
rm -f /run/cluster-api/bootstrap-success.complete /run/cluster-api/bootstrap-failure
keelgen_step 'shell syntax check'
trap keelgen_finish EXIT
trap 'exit 143' HUP INT TERM
