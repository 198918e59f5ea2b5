# What the scripts share. Source it from bash.
# shellcheck shell=bash disable=SC2034

set -euo pipefail
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
version=$(sed -nE 's/^project\(lanewise VERSION ([0-9.]+).*/\1/p' "$project/CMakeLists.txt")
source "$project/release.conf"

# NN stands for LLVM's major version.
build_packages=(build-essential cmake ninja-build pkgconf clang-NN llvm-NN-dev libclang-NN-dev libclang-cppNN-dev
    liblld-NN-dev zlib1g-dev libzstd-dev libsleef-dev libcpuid-dev libinih-dev libjson-c-dev libxxhash-dev
    libhwloc-dev ocl-icd-opencl-dev spirv-headers)
# CMake looks for these whenever it configures the tests.
test_build_packages=(libcmocka-dev python3)
test_packages=(python3-pytest python3-pyopencl python3-numpy clinfo gdb spirv-tools mandoc bash-completion
    llvm-NN-tools)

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

# For a program that Debian 12 lacks, and whose package in conda-forge has its name.
need_conda_program() {
    PATH=$PATH:$project/build/$1/bin
    command -v "$1" >/dev/null && return
    command -v micromamba >/dev/null || die "install $1, or micromamba to fetch it from conda-forge"
    micromamba create --yes --quiet --prefix "$project/build/$1" --channel conda-forge "$1"
}

# Prints what a new root's apt needs to reach the archive as this system's does, which may be through a proxy or a snapshot.
archive_settings() {
    apt-config dump Acquire::http::Proxy Acquire::Check-Valid-Until
}

llvm_releases() {
    sed -nE 's/^set\(llvm_releases ([0-9 ]+)\)$/\1/p' "$project/cmake/llvm.cmake" | tr ' ' '\n'
}

# first_available PATTERN NUMBER... prints the first number that, put for NN, names a package which apt can install.
first_available() {
    local number
    for number in "${@:2}"; do
        [[ $(LC_ALL=C apt-cache policy "^${1/NN/$number}\$") != *'Candidate: '[0-9]* ]] || { echo "$number" && return; }
    done
    return 1
}

# The same, but reads the package lists anew before it gives up.
find_available() {
    first_available "$@" && return
    apt_get update || true
    first_available "$@"
}

# Prints the LLVM to build with: $LANEWISE_LLVM, or the distribution's own, or else the oldest that will do.
choose_llvm() {
    local releases own
    mapfile -t releases < <(llvm_releases)
    if [[ ${LANEWISE_LLVM:-} ]]; then
        [[ " ${releases[*]} " == *" $LANEWISE_LLVM "* ]] ||
            die "LANEWISE_LLVM is '$LANEWISE_LLVM', and must be a number from ${releases[0]} to ${releases[-1]}"
        releases=("$LANEWISE_LLVM")
    fi
    apt-cache show llvm-dev &>/dev/null || apt_get update || true
    own=$(apt-cache depends llvm-dev 2>/dev/null | sed -nE '0,/.*Depends: llvm-([0-9]+)-dev$/s//\1/p') || true
    [[ " ${releases[*]} " == *" $own "* ]] || own=${releases[0]}
    local wanted="release ${releases[0]}"
    ((${#releases[@]} == 1)) || wanted="releases ${releases[0]} to ${releases[-1]}"
    find_available llvm-NN-dev "$own" "${releases[@]}" ||
        die "apt has no LLVM of $wanted; scripts/install does without one, unless LANEWISE_LLVM is set"
}

# Installs what the build needs, and the given packages. Under apt it sets $llvm.
need_build_packages() {
    command -v apt-get >/dev/null || return 0
    local packages=("${build_packages[@]}" "$@")
    llvm=$(choose_llvm)
    need_packages "${packages[@]//NN/$llvm}"
}

# configure DIRECTORY [CMAKE-OPTION...] keeps the generator of a tree that exists, and its LLVM unless one is asked for.
configure() {
    local directory=$1 options=(${LANEWISE_LLVM:+"-DLANEWISE_LLVM=$LANEWISE_LLVM"})
    shift
    [[ -f $directory/CMakeCache.txt ]] || options=(-G Ninja "-DLANEWISE_LLVM=${LANEWISE_LLVM:-${llvm:-}}")
    cmake "${options[@]}" -S "$project" -B "$directory" --log-level=WARNING "$@" >&2
}

# The portable packages hold the newest LLVM that can be had.
prefer_newest_llvm() {
    # shellcheck disable=SC2046
    LANEWISE_LLVM=${LANEWISE_LLVM:-$(find_available llvm-NN-dev $(llvm_releases | tac))}
}

# build DIRECTORY [TARGET...]
build() {
    local directory=$1
    shift
    cmake --build "$directory" --parallel "$(nproc)" --target "${@:-all}" >&2
}

# Copies the project's sources, as they are on disk, into a new directory, and fills in the address and maintainer.
copy_sources() {
    rm -rf "$1"
    mkdir -p "$1"
    tar -C "$project" --anchored --exclude=./.git --exclude='./build*' --exclude=./dist --no-anchored \
        --exclude='.*_cache' --exclude=__pycache__ -cf - . | tar -C "$1" -xf -
    local file text
    grep -rlE '@(ADDRESS|MAINTAINER)@' "$1"/{debian,rpm,conda} | while read -r file; do
        text=$(<"$file")
        text=${text//@ADDRESS@/"$address"}
        printf '%s\n' "${text//@MAINTAINER@/"$maintainer"}" >"$file"
    done || true
}

# The time of the release, which every archive gives its files.
release_time() {
    date +%s --date "$(sed -n '0,/^ -- .*  /s///p' "$project/debian/changelog")"
}

# pack DIRECTORY ARCHIVE makes a .tar.gz that depends only on the files' names and contents.
pack() {
    LC_ALL=C tar -C "$(dirname "$1")" --format=gnu --sort=name --mtime="@$(release_time)" --owner=0 --group=0 \
        --numeric-owner --mode=u+rw,go=rX,a-s -cf - "$(basename "$1")" | gzip -n >"$2"
}

# source_archive DIRECTORY ARCHIVE leaves the sources in DIRECTORY/lanewise-VERSION, and packs them.
source_archive() {
    copy_sources "$1/lanewise-$version"
    pack "$1/lanewise-$version" "$2"
}

# The system's name in package versions and repository suites, such as debian12, debianforky or ubuntu24.04.
system_name() (
    # shellcheck disable=SC1091
    . /etc/os-release
    echo "${ID//[^a-z0-9]/}${VERSION_ID:-${VERSION_CODENAME:-}}"
)
