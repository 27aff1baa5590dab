#!/usr/bin/env bash
# Installs what the tests use beyond Node.js, on Debian or Ubuntu with micromamba. What is already there is kept.
set -euo pipefail
tools=$HOME/.cache/texelscope

from_apt() {
  command -v "$1" >/dev/null && return
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

from_conda_forge() {
  local folder=$1 package=$2 proof=$3
  [ -e "$tools/$folder/$proof" ] && return
  command -v micromamba >/dev/null || { echo "Install micromamba first: $package comes from conda-forge." >&2; exit 1; }
  micromamba create -q -y -p "$tools/$folder" --override-channels -c conda-forge "$package"
}

from_apt g++
from_apt chromium fonts-dejavu-core
from_conda_forge code-server code-server=4.114 share/code-server/out/node/entry.js
from_conda_forge nvrtc cuda-nvrtc=13.0 lib/libnvrtc.so.13
