# What the scripts share. Source it from bash.
# shellcheck shell=bash disable=SC2034

set -euo pipefail
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
version=$(sed -nE 's/^project\(lanewise VERSION ([0-9.]+).*/\1/p' "$project/CMakeLists.txt")

build_packages=(build-essential cmake ninja-build pkgconf clang-19 llvm-19-dev libclang-19-dev libclang-cpp19-dev
    liblld-19-dev zlib1g-dev libzstd-dev libsleef-dev libcpuid-dev libinih-dev libjson-c-dev libxxhash-dev
    ocl-icd-opencl-dev)
# CMake looks for these whenever it configures the tests.
test_build_packages=(libcmocka-dev python3)
test_packages=(python3-pytest python3-pyopencl python3-numpy clinfo gdb spirv-tools mandoc bash-completion
    llvm-19-tools)

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Prints the comment at the head of the running script, and exits with the given code.
usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "$0" | grep -v '^shellcheck' >&$(($1 ? 2 : 1))
    exit "$1"
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=600 "$@" >&2
}

# Installs those of the given Debian packages that are missing. Other systems must have the same already.
need_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    # One unreachable source of another vendor should not stop us.
    apt_get update || true
    apt_get install --no-install-recommends "${missing[@]}"
}

# Installs what the build needs, and the given packages.
need_build_packages() {
    need_packages "${build_packages[@]}" "$@"
    command -v apt-get >/dev/null || return 0
    compgen -G '/usr/bin/llvm-spirv-1[5-9]' >/dev/null && return
    # The newest SPIR-V translator whose output LLVM 19 can read.
    apt_get update || true
    need_packages "$(apt-cache search --names-only '^llvm-spirv-1[5-9]$' | cut -d ' ' -f 1 | sort | tail -n 1)"
}

# configure DIRECTORY [CMAKE-OPTION...] keeps the generator of a tree that exists.
configure() {
    local directory=$1 generator=()
    shift
    [[ -f $directory/CMakeCache.txt ]] || generator=(-G Ninja)
    cmake "${generator[@]}" -S "$project" -B "$directory" --log-level=WARNING "$@" >&2
}

# build DIRECTORY [TARGET...]
build() {
    local directory=$1
    shift
    cmake --build "$directory" --parallel "$(nproc)" --target "${@:-all}" >&2
}

# Copies the project's sources, as they are on disk, into a new directory.
copy_sources() {
    rm -rf "$1"
    mkdir -p "$1"
    tar -C "$project" --anchored --exclude=./.git --exclude='./build*' --exclude=./dist --no-anchored \
        --exclude='.*_cache' --exclude=__pycache__ -cf - . | tar -C "$1" -xf -
}

# The system's name in package versions and repository suites, such as debian12 or ubuntu24.04.
system_name() (
    # shellcheck disable=SC1091
    . /etc/os-release
    echo "${ID//[^a-z0-9]/}${VERSION_ID:-}"
)
