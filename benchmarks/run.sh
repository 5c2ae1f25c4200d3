#!/bin/sh
# Installs the peers beside ira-dsl, in an environment of their own, and times them side by side.
set -eu
peers=${IRA_BENCH_FOLDER:-build/bench}/peers
if [ ! -f "$peers/installed" ]; then
    "$1/bin/python" -m venv "$peers"
    "$peers/bin/python" -m pip install --quiet --editable . --requirement benchmarks/peers.txt
    # Only its metrics are used, and the rest of it needs gigabytes.
    "$peers/bin/python" -m pip install --quiet --no-deps desktop-env==1.0.2
    touch "$peers/installed"
fi
shift
unset PYTHONDONTWRITEBYTECODE # An installed package has its bytecode.
exec "$peers/bin/python" -W ignore -m benchmarks.peers --folder "$peers/../inputs" "$@"
