# The set-up that the scripts here and bench/run share. They source this file.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

llvm_major=22

build_packages=(
  ca-certificates cmake g++ ninja-build python3 python3-venv "llvm-$llvm_major-dev"
  libabsl-dev libcli11-dev libffi-dev libzstd-dev nlohmann-json3-dev zlib1g-dev
)
check_packages=(
  "clang-$llvm_major" "clang-format-$llvm_major" "clang-tidy-$llvm_major"
  "clang-tools-$llvm_major" pkgconf
  "libclang-rt-$llvm_major-dev" "llvm-$llvm_major-runtime" "llvm-$llvm_major-tools"
  chromium g++-aarch64-linux-gnu git lcov libgomp1 libgtest-dev libstb-dev linux-perf python3-dev
  qemu-user valgrind
  # This one has flamegraph.pl.
  libdevel-nytprof-perl
  # lcov 2 needs these.
  libcapture-tiny-perl libdatetime-perl libjson-perl libperlio-gzip-perl libtimedate-perl
)
bench_packages=("clang-$llvm_major" "libclang-rt-$llvm_major-dev" libgomp1 time uftrace)

say() { printf '==> %s\n' "$*"; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# An active conda environment with LLVM in it is used even on Debian.
uses_apt() {
  [[ ! -x ${CONDA_PREFIX:-/nonexistent}/bin/llvm-config ]] && grep -qsx 'ID=debian' /etc/os-release
}

install_debian_packages() {
  local package missing=() sudo=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  say "Installing with ${sudo[*]:+sudo }apt-get: ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

find_llvm_bin() {
  local config
  for config in llvm-config "llvm-config-$llvm_major"; do
    if [[ $("$config" --version 2>/dev/null) == "$llvm_major".* ]]; then
      "$config" --bindir
      return
    fi
  done
}

has_header() { echo "#include <$1>" | ${CXX:-c++} ${CPPFLAGS:-} -std=c++20 -x c++ -E - >/dev/null 2>&1; }

require_tools() {
  local tool header missing=()
  local headers=(absl/status/statusor.h CLI/CLI.hpp ffi.h nlohmann/json.hpp)
  for tool in cmake ninja "${CXX:-c++}" python3; do
    command -v "$tool" >/dev/null || missing+=("$tool")
  done
  [[ -n $llvm_bin ]] || missing+=("LLVM $llvm_major")
  if [[ $1 == check ]]; then
    headers+=(gtest/gtest.h stb/stb_image.h)
    [[ $(genhtml --version 2>/dev/null) == *'version '[2-9]* ]] || missing+=("lcov 2")
    command -v flamegraph.pl >/dev/null || missing+=(flamegraph.pl)
    command -v callgrind_annotate >/dev/null || missing+=(valgrind)
    command -v chromium chromium-browser >/dev/null || missing+=(chromium)
    for tool in go npm pkg-config; do
      command -v "$tool" >/dev/null || missing+=("$tool")
    done
    for tool in clang clang-format clang-repl clang-tidy lit; do
      [[ -x $llvm_bin/$tool ]] || missing+=("$tool")
    done
  fi
  if [[ $1 == bench ]]; then
    [[ -x $llvm_bin/clang++ ]] || missing+=(clang++)
    for tool in time uftrace; do
      type -P "$tool" >/dev/null || missing+=("$tool")
    done
  fi
  for header in "${headers[@]}"; do
    has_header "$header" || missing+=("<$header>")
  done
  ((${#missing[@]} == 0)) || die "missing: $(printf '%s, ' "${missing[@]}" | sed 's/, $//').
Install them, or get them all from conda-forge and run this again:
  conda env create -f environment.yml && conda activate jitscope"
}

install_python_packages() {
  if [[ ! -x .venv/bin/pip ]]; then
    say "Creating .venv"
    if uses_apt; then /usr/bin/python3 -m venv .venv; else python3 -m venv .venv; fi
  fi
  local file
  for file in "$@"; do
    cmp -s "$file" ".venv/${file##*/}" && continue
    say "Installing into .venv: $(grep -v '^#' "$file" | xargs)"
    .venv/bin/pip install --quiet --disable-pip-version-check -r "$file"
    cp "$file" .venv/
  done
}

find_conda() { command -v micromamba || command -v conda; }

# install_from_conda PREFIX PACKAGE...
install_from_conda() {
  local conda package prefix=$1 missing=()
  conda=$(find_conda) || die "this needs micromamba or conda"
  for package in "${@:2}"; do
    compgen -G "$prefix/conda-meta/${package%%=*}-[0-9]*.json" >/dev/null || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing into ${prefix#"$PWD"/} with ${conda##*/}: ${missing[*]}"
  "$conda" "$([[ -d $prefix/conda-meta ]] && echo install || echo create)" --quiet --yes \
    --prefix "$prefix" --override-channels --channel conda-forge "${missing[@]}"
}

# install_other_llvm MAJOR [PACKAGE...]
install_other_llvm() { install_from_conda "$PWD/build/llvm$1/env" "llvmdev=$1.1" zlib zstd "${@:2}"; }

# Numba 0.62 to 0.65 use LLVM 20, which Debian does not have. Sets $llvm20 if it is to be had.
install_llvm_20() {
  llvm20=
  if ! find_conda >/dev/null; then
    say "Leaving out LLVM 20, and so Numba 0.62 to 0.65: that needs micromamba or conda"
  elif install_other_llvm 20; then
    llvm20=$PWD/build/llvm20/env
  else
    say "That failed, so Numba 0.62 to 0.65 are left out"
  fi
}

# genhtml 2 checks a file far more strictly than genhtml 1, and Debian 12 has only the latter.
# So the package of Debian 13, which is plain Perl, is unpacked into build/lcov2. Its package lists
# stay in a folder of their own, and the system's sources are left alone.
install_lcov_2() {
  [[ ! -x build/lcov2/usr/bin/genhtml && $(genhtml --version) == *'version 1.'* ]] || return 0
  say "Unpacking into build/lcov2: lcov, from Debian 13"
  local mirror work
  work=$(mktemp -d)
  mkdir -p "$work/lists/partial" build
  local options=(-qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)")
  # apt expands this itself. It needs no package lists to name the mirror that the system uses.
  mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk '$1 == "bookworm" && $2 ~ /debian\/$/ && !seen++ { print $2 }')
  [[ -n $mirror ]] || die "the tests need lcov 2, and apt knows of no Debian mirror to get it from"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" \
    >"$work/sources.list"
  (cd "$work" && apt-get "${options[@]}" update && apt-get "${options[@]}" download lcov)
  dpkg-deb --extract "$work"/lcov_*.deb build/lcov2
  rm -r "$work"
}

# set_up_tools quickstart|check|bench
set_up_tools() {
  local packages=("${build_packages[@]}") requirements=(utils/dev/requirements.txt)
  if [[ $1 == check ]]; then
    packages+=("${check_packages[@]}")
    # These two often come from their makers, and Debian's would then conflict.
    command -v go >/dev/null || packages+=(golang-go)
    command -v npm >/dev/null || packages+=(npm)
    requirements+=(utils/dev/requirements-check.txt)
  elif [[ $1 == bench ]]; then
    packages+=("${bench_packages[@]}")
    requirements+=(utils/dev/requirements-bench.txt)
  fi

  [[ $(uname -s) == Linux ]] || die "jitscope needs Linux"
  if uses_apt; then install_debian_packages "${packages[@]}"; fi
  if uses_apt && [[ $1 == check ]]; then install_lcov_2; fi
  llvm_bin=$(find_llvm_bin)
  uses_apt || require_tools "$1"
  install_python_packages "${requirements[@]}"
  install_llvm_20
}

# The same, and then jitscope itself.
set_up() {
  set_up_tools "$1"
  local options=(--config-settings=cmake.define.JITSCOPE_LLVM20_DIR="${llvm20:+$llvm20/lib/cmake/llvm}")
  [[ $1 != check ]] || options+=(--config-settings=cmake.define.JITSCOPE_BUILD_TESTS=ON)

  say "Building in build/ and installing into .venv (a few minutes the first time)"
  CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)} \
    .venv/bin/pip install --quiet --disable-pip-version-check --no-build-isolation --editable . \
    --config-settings=build-dir=build \
    --config-settings=cmake.define.LLVM_DIR="$("$llvm_bin/llvm-config" --cmakedir)" "${options[@]}"
  # Python loads this at start, and pytest would warn of that in every run, as we have a plugin.
  sed -i '1i "PYTEST_DONT_REWRITE"' .venv/lib/python*/site-packages/_*jitscope*.py
  # pip does this for any other kind of install.
  .venv/bin/python -m compileall -q python/jitscope
}
