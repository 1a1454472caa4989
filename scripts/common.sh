# What the scripts share. Messages go to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
preset=${TARE_PRESET:-default}
build=$root/build/$preset

job_count() { echo "${JOBS:-$(nproc)}"; }

say() { printf 'tare: %s\n' "$*" >&2; }

# stated WORDS: the version that follows these words in tare/requirements.hpp.
stated() {
  [[ $(<"$root/include/tare/requirements.hpp") =~ "$1 "([0-9.]*[0-9]) ]] && echo "${BASH_REMATCH[1]}"
}

oldest() { stated "tare needs $1"; }

older() { ! printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort; }

# refuse_older TOOL FOUND
refuse_older() {
  if [ -n "$2" ] && older "$2" "$(oldest "$1")"; then
    printf 'tare needs %s %s or later, and found %s\n' "$1" "$(oldest "$1")" "$2" >&2
    exit 2
  fi
}

cuda_release() { "$CUDACXX" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p'; }

# Sets CUDACXX, or stops.
find_nvcc() {
  local nvcc
  if ! nvcc=$(command -v "${CUDACXX:-nvcc}" || command -v "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc"); then
    say "nvcc was not found. Install CUDA $(oldest CUDA) or later from NVIDIA's apt repository:"
    say "  sudo apt-get install cuda-toolkit"
    say "For that repository, or for another system: https://developer.nvidia.com/cuda-downloads"
    exit 2
  fi
  export CUDACXX=$nvcc
}

have() {
  case $1 in
    */*) "${CXX:-g++}" -std=c++20 -x c++ -E - <<<"#if !__has_include(<$1>)
#error
#endif" >/dev/null 2>&1 ;;
    *) command -v "$1" >/dev/null ;;
  esac
}

# in_turn COMMAND...: scripts that run side by side install one at a time.
in_turn() { { flock 9 && "$@"; } 9<"$root/scripts/common.sh"; }

# require THING=PACKAGE...: installs the Debian package of each command or header that is missing.
require() {
  local pair answer missing=() as_root=()
  for pair; do have "${pair%%=*}" || missing+=("${pair#*=}"); done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  if ! have apt-get; then
    say "install your system's packages for: ${missing[*]}"
    exit 2
  fi
  if [ -t 0 ]; then
    read -r -p "tare: install ${missing[*]} system-wide with apt-get? [y/N] " answer
    case $answer in
      [yY]*) ;;
      *) say "to install them yourself: sudo apt-get install ${missing[*]}"; exit 2 ;;
    esac
  fi
  say "installing ${missing[*]}"
  in_turn "${as_root[@]}" apt-get update -qq </dev/null >&2
  in_turn "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

require_build_tools() {
  find_nvcc
  refuse_older CUDA "$(cuda_release)"
  require "${CXX:-g++}=g++" make=make cmake=cmake
  refuse_older CMake "$(cmake --version | sed -n '1s/.* //p')"
  # Before the search for headers, which a compiler without C++20 would fail.
  local compiler=g++
  [[ $("${CXX:-g++}" --version) != *clang\ version* ]] || compiler=clang
  refuse_older $compiler "$("${CXX:-g++}" -dumpversion)"
  require CLI/CLI.hpp=libcli11-dev nlohmann/json.hpp=nlohmann-json3-dev "$@"
}

install_page_tools() {
  local installed=$root/node_modules/.tare-lock
  ! cmp --silent "$root/package-lock.json" "$installed" || return 0
  say "installing the packages of package.json into node_modules"
  (cd "$root" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error) >&2 &&
    cp "$root/package-lock.json" "$installed"
}

# What lints and tests the HTML report, at the versions in package-lock.json.
require_page_tools() {
  require node=nodejs npm=npm
  in_turn install_page_tools
}

configure() { cmake -S "$root" --preset "$preset" --log-level=WARNING "$@" >&2; }

compile() { cmake --build "$build" --parallel "$(job_count)" "$@" >&2; }
