#!/bin/bash
# Runs the adapters in the real TRL, verl, Inspect, Harbor and OSWorld packages. Arguments go to pytest.
# Harbor needs Python 3.12 or later; HARBOR_PYTHON names one. The environments are kept in build/trainers.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=${IRA_TEST_TRAINERS_FOLDER:-$PWD/build/trainers}

# install NAME PYTHON WITHOUT_DEPENDENCIES PACKAGE...
install() {
    local venv=$folder/$1 python=$2 alone=$3
    shift 3
    [ "$(cat "$venv/installed" 2>/dev/null)" = "$alone $*" ] && return
    "$python" -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --no-compile pytest --editable . "$@"
    "$venv/bin/python" -m pip install --quiet --no-compile --no-deps "$alone"
    echo "$alone $*" >"$venv/installed"
}

newer_python() {
    local pyenv=${PYENV_ROOT:-$HOME/.pyenv}/versions
    for python in "${HARBOR_PYTHON:-python3}" python3.{12,13,14} "$pyenv"/3.1[2-9]*/bin/python; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 12))' 2>/dev/null && echo "$python" && return
    done
    echo "Harbor needs Python 3.12 or later; name one with HARBOR_PYTHON" >&2
    return 1
}

# These packages report on their use, so they get a network with only loopback.
offline() {
    unshare --map-root-user --net sh -c 'PATH=$PATH:/usr/sbin; ip link set lo up && exec "$@"' sh "$@"
}

# verl and desktop-env pin whole stacks, of which the parts that call a reward need little.
install trainers "${PYTHON:-python3}" verl==0.10.0 \
    torch==2.13.0 trl==1.21.0 aiohttp codetiming hydra-core peft pylatexenc ray 'tensordict<=0.10.0' torchdata
python=$(newer_python)
install harnesses "$python" desktop-env==1.0.2 \
    harbor==0.26.0 inspect-ai==0.3.299 gymnasium python-dotenv requests-toolbelt

export HF_HUB_OFFLINE=1 RAY_USAGE_STATS_ENABLED=0
tests=tests/training/real
offline "$folder/trainers/bin/python" -m pytest -m trainers $tests/test_{trl,verl}.py "$@"
offline "$folder/harnesses/bin/python" -m pytest -m trainers $tests/test_{inspect,harbor,desktop_env}.py "$@"
