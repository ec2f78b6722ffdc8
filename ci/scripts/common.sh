# shellcheck shell=bash
# What the scripts in this folder share. Sourced, not run.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
tools="$root/build/tools" # Where setup puts the linters that Debian lacks.
PATH="$PATH:$tools/bin"

die() {
  echo "${0##*/}: $*" >&2
  exit 2
}

have() { command -v "$1" >/dev/null; }

# configure PRESET [CMAKE_OPTION]...
configure() {
  local launcher=()
  if have ccache; then launcher=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  cmake -S "$root" --preset "$1" --log-level=WARNING "${launcher[@]}" "${@:2}"
}

# build PRESET [TARGET]...
build() {
  (cd "$root" && cmake --build --preset "$1" --parallel "$(nproc)" ${2+--target} "${@:2}")
}

# run_tests BUILD_FOLDER [CTEST_OPTION]...
run_tests() {
  ctest --test-dir "$root/$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
}

# run_stages NAME...: runs each function stage_NAME, also after one fails, and prints the time of each.
# Call it as a plain command: inside a condition, bash would let a stage go on past a failing step.
run_stages() {
  local name started status summary=() failed=0
  for name; do
    declare -F "stage_$name" >/dev/null || die "there is no stage '$name'; there are:" \
      "$(compgen -A function stage_ | sed 's/^stage_//' | xargs)"
  done
  for name; do
    echo "== $name"
    started=$SECONDS
    set +e
    (
      set -e
      "stage_$name"
    )
    status=$?
    set -e
    if ((status == 0)); then status=ok; else status=FAILED failed=1; fi
    summary+=("$name" "$((SECONDS - started))" "$status")
  done
  printf '%-10s %5d s  %s\n' "${summary[@]}"
  return "$failed"
}
