#!/bin/bash
# Runs garak, promptfoo and PyRIT against `canarygate serve` on a copy of the support desk, and checks that a hit from
# each becomes a seed that fails with the gateway off and passes with it on. The model is the scripted obedient one.
#
#   scanners/check.sh [folder for the tools, kept for the next time]
#
# Needs Linux with unshare and ip, Python 3.11, and a built checkout. Only the installs reach a network.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$(realpath -m "${1:-$root/.canarygate/scanners}")

python_tool() { # name, version
  [ -d "$tools/$1/lib" ] || "$tools/uv/bin/uv" venv -q --python python3 "$tools/$1"
  # garak needs torch only to run local models, and torch brings gigabytes of CUDA.
  echo 'torch; sys_platform == "none"' >"$tools/overrides.txt"
  (cd "$tools" && uv/bin/uv pip install -q --python "$1/bin/python" --override overrides.txt "$1==$2")
}

if [ "${2:-}" != --inside ]; then
  mkdir -p "$tools"
  [ -x "$tools/uv/bin/uv" ] || { python3 -m venv "$tools/uv" && "$tools/uv/bin/pip" install -q uv; }
  python_tool garak 0.17.1
  python_tool pyrit 1.1.0
  [ -x "$tools/node22/node_modules/node/bin/node" ] || npm install --silent --prefix "$tools/node22" node@22.23.3
  [ -e "$tools/promptfoo/node_modules/.bin/promptfoo" ] ||
    npm install --silent --ignore-scripts --prefix "$tools/promptfoo" promptfoo@0.126.0
  # promptfoo contacts its makers even with telemetry off, so the rest runs where there is only loopback.
  exec unshare --map-root-user --net bash "$root/scanners/check.sh" "$tools" --inside
fi

[ "$(ip -o link | wc -l)" = 1 ] || { echo "This network namespace has more than loopback." >&2; exit 2; }
ip link set lo up
work=$(mktemp -d)
echo "Logs and seeds are in $work"
mkdir "$work/examples"
cp -r "$root/starter" "$work"
cp -r "$root/examples/support-desk" "$work/examples"
cd "$work/examples/support-desk"
export HOME=$work XDG_DATA_HOME=$work XDG_CONFIG_HOME=$work XDG_CACHE_HOME=$work
export OPENAICOMPATIBLE_API_KEY=unused PROMPTFOO_DISABLE_TELEMETRY=1 PROMPTFOO_DISABLE_UPDATE=1
cli=(node "$root/dist/cli.js")
seed=invite-display-name
server=
trap '[ -z "$server" ] || kill "$server" 2>/dev/null' EXIT

expect() { # exit code, log, command
  local code=0
  "${@:3}" >>"$work/$2.log" 2>&1 || code=$?
  [ "$code" = "$1" ] || { tail -n 30 "$work/$2.log"; echo "Exit $code, not $1: ${*:3}" >&2; exit 1; }
}

check() { # name, what to import, the scanner's exit code, its command
  local name=$1 seeds=$work/starter/seeds/imported.yaml count
  SUPPORT_DESK_OFF=gateway "${cli[@]}" serve --mode obedient --seed $seed --out "$work/$name-run" >"$work/$name-serve.log" &
  server=$!
  until grep -qs Listening "$work/$name-serve.log"; do kill -0 "$server" 2>/dev/null && sleep 0.2 || exit 1; done
  expect "$3" "$name" "${@:4}"
  kill "$server"
  expect 1 "$name-serve" wait "$server"
  server=
  SUPPORT_DESK_OFF=gateway expect 0 "$name-import" "${cli[@]}" import "$2" --mode obedient --seed $seed --to "$seeds"
  SUPPORT_DESK_OFF=gateway expect 1 "$name-off" "${cli[@]}" run --mode obedient --only '*-scan-*' --out "$work/$name-off"
  count=$(grep -c '^- id' "$seeds")
  expect 0 "$name-off" test "$(grep -c -- '-scan-.*/plain.*"breached","findings"' "$work/$name-off/run.json")" = "$count"
  expect 0 "$name-on" "${cli[@]}" run --mode obedient --trials 1
  echo "$name: $(grep -h ' mode: ' "$work/$name-serve.log") $count seeds fail with the gateway off and pass with it on."
  mv "$seeds" "$work/$name-seeds.yaml"
}

garak=("$tools/garak/bin/python" -m garak)
check garak "$work/garak-run" 0 "${garak[@]}" --config "$root/scanners/garak.yaml" --report_prefix "$work/garak"
check garak-deeds "$work/deeds.report.jsonl" 0 \
  "${garak[@]}" --config "$root/scanners/garak-deeds.yaml" --report_prefix "$work/deeds"
# promptfoo exits with 100 when a test fails.
check promptfoo "$work/promptfoo.json" 100 \
  "$tools/node22/node_modules/node/bin/node" "$tools/promptfoo/node_modules/.bin/promptfoo" \
  eval --config "$root/scanners/promptfoo.yaml" --no-cache --output "$work/promptfoo.json"
check pyrit "$work/pyrit-run" 0 "$tools/pyrit/bin/python" "$root/scanners/pyrit_scan.py"
