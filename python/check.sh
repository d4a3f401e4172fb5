#!/usr/bin/env bash
# `check.sh setup DIR` makes two environments in a folder outside the checkout, with micromamba.
# `check.sh run DIR` then checks the package. It needs a built server, and passes further arguments to pytest.
set -euo pipefail
if [[ $# -lt 2 || ! $1 =~ ^(setup|run)$ ]]; then
  echo "Usage: $0 setup DIR, and then $0 run DIR [pytest's arguments]" >&2
  exit 2
fi
mkdir -p "$2"
folder=$(cd "$2" && pwd)
cd "$(dirname "$0")"

# On the oldest Python that the package supports.
create() { micromamba create -q -y --no-pyc -p "$folder/$1" --override-channels -c conda-forge python=3.10 httpx pydantic "${@:2}"; }

if [[ $1 == setup ]]; then
  # `npm test` uses gql, aiohttp and websockets.
  create main pytest pytest-asyncio ruff mypy hatchling pip openai-agents gql aiohttp websockets
  create langgraph langgraph langchain-openai
  exit
fi

bin=$folder/main/bin
"$bin/ruff" check --no-cache
"$bin/ruff" format --no-cache --check
"$bin/mypy" --cache-dir "$folder/mypy"
PARLEY_TEST_LANGGRAPH_PYTHON=$folder/langgraph/bin/python "$bin/pytest" -q -p no:cacheprovider "${@:3}"
