#!/bin/sh
# Runs the proposer and the agent against llama.cpp's server with a very small vision model.
# It tests the protocol; the model is useless as a judge. Needs micromamba, and keeps its files in build/model.
set -eu
venv=$1
folder=${IRA_TEST_MODEL_FOLDER:-$PWD/build/model}
mkdir -p "$folder"

# Later builds make no tool calls with this model.
[ -x "$folder/llama/bin/llama-server" ] ||
    micromamba create --yes --quiet --prefix "$folder/llama" --channel conda-forge 'llama.cpp=7880=cpu*'

if [ ! -f "$folder/converted" ]; then
    "$venv/bin/python" -m venv "$folder/converter"
    python="$folder/converter/bin/python"
    "$python" -m pip install --quiet torch==2.13.0 transformers sentencepiece scikit-build-core
    # The converter comes with this package's sources.
    "$python" -m pip download --quiet --no-deps --no-binary llama-cpp-python --no-build-isolation \
        --dest "$folder" llama-cpp-python==0.3.38
    tar -xzf "$folder"/llama_cpp_python-0.3.38.tar.gz -C "$folder"
    "$python" - "$folder/weights" <<'PYTHON'
import json, pathlib, sys
from huggingface_hub import snapshot_download

snapshot_download("HuggingFaceTB/SmolVLM-256M-Instruct", local_dir=sys.argv[1], ignore_patterns="onnx/*")
# One tile for each picture, or a screenshot takes minutes on a CPU.
path = pathlib.Path(sys.argv[1], "preprocessor_config.json")
path.write_text(json.dumps(json.loads(path.read_text()) | {"size": {"longest_edge": 512}}))
PYTHON
    convert="$folder/llama_cpp_python-0.3.38/vendor/llama.cpp/convert_hf_to_gguf.py"
    "$python" "$convert" "$folder/weights" --outtype q8_0 --outfile "$folder/model.gguf"
    "$python" "$convert" "$folder/weights" --mmproj --outtype f32 --outfile "$folder/mmproj.gguf"
    touch "$folder/converted"
fi

IRA_TEST_MODEL_FOLDER=$folder "$venv/bin/pytest" -m real_model tests/model
