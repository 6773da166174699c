#!/usr/bin/env bash
# Installs the Pythons that the pytest tests run on, into .tools/python/VERSION.
# Each records differently: 3.8 through sys.settrace, 3.13 and 3.14 through the two generations of
# sys.monitoring.
set -euo pipefail

tools="$(cd "$(dirname "$0")/../.." && pwd)/.tools/python"
packages=(pytest pytest-xdist pytest-cov)

# Prints the path of a Python of this version, from the machine or else from conda-forge.
interpreter() {
    local version=$1 candidate conda="$tools/conda-$1"
    for candidate in "python$version" "${PYENV_ROOT:-$HOME/.pyenv}/versions/$version".*/bin/python \
        "$conda/bin/python"; do
        if "$candidate" -c 'import ensurepip, sqlite3' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    if ! command -v micromamba >/dev/null; then
        echo "Python $version is needed: put python$version or micromamba on the PATH" >&2
        return 1
    fi
    micromamba create --quiet --yes --prefix "$conda" --channel conda-forge "python=$version" >&2
    echo "$conda/bin/python"
}

environment() {
    local version=$1 folder="$tools/$1" python
    shift
    [[ -f $folder/installed && $(<"$folder/installed") == "$*" ]] && return
    python=$(interpreter "$version")
    "$python" -m venv --clear "$folder"
    "$folder/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
    echo "$*" >"$folder/installed"
}

mkdir -p "$tools"
environment 3.8 "${packages[@]}" gevent
environment 3.13 "${packages[@]}" uv django gevent hypothesis jinja2 joblib lxml msgspec numba \
    pydantic pytest-bdd pytest-django pytest-rerunfailures python-dotenv pyyaml sqlalchemy typeguard
environment 3.14 "${packages[@]}"
