# What the packaging tests share. They run as root in a mount namespace of their own, and change only chroots.
# shellcheck shell=bash disable=SC2034

source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib/common.sh"
[[ ${1:-} != --help ]] || usage 0
if [[ ! ${LANEWISE_UNSHARED:-} ]]; then
    as_root env LANEWISE_UNSHARED=1 LANEWISE_KEEP="${LANEWISE_KEEP:-}" unshare --mount "$0" "$@"
    exit
fi

package_name=lanewise-opencl-icd
vendors=/etc/OpenCL/vendors
downloads=${XDG_CACHE_HOME:-$HOME/.cache}/lanewise-tests
work=$(mktemp -d)
root=$work/root
chmod 755 "$work"
mkdir -p "$downloads"
passed=0 failed=0

clean_up() {
    local code=$?
    [[ ! -d $work/gnupg ]] || gpgconf --homedir "$work/gnupg" --kill all
    ! mountpoint -q "$root" || umount --recursive --lazy "$root"
    ((code == 0)) || [[ ! -f $work/log ]] || tail -n 40 "$work/log" >&2
    if [[ ${LANEWISE_KEEP:-} ]]; then echo "Kept $work"; else rm -rf --one-file-system "$work"; fi
    echo "$passed passed, $((code ? failed + 1 : failed)) failed"
    exit $((code || failed))
}
trap clean_up EXIT

# A step that must work. Its output is shown only if it does not.
quietly() {
    "$@" >"$work/log" 2>&1 </dev/null
}

# check DESCRIPTION COMMAND...
check() {
    if quietly "${@:2}"; then
        echo "ok      $1"
        passed=$((passed + 1))
    else
        echo "FAILED  $1"
        tail -n 30 "$work/log" | sed 's/^/        /'
        failed=$((failed + 1))
    fi
}

# prints PATTERN COMMAND... succeeds if the command does, and its output matches the extended regular expression.
prints() {
    local output
    output=$("${@:2}" 2>&1)
    local code=$?
    echo "$output"
    ((code == 0)) && [[ $output =~ $1 ]]
}

fails() {
    ! "$@"
}

# The release, 12, 13 or testing, as its suite.
suite_of() {
    case $1 in
    12) echo bookworm ;;
    13) echo trixie ;;
    testing) echo testing ;;
    *) usage 2 ;;
    esac
}

# Prints the path of a minimal system's tarball, which is made once.
base_tarball() {
    local tarball=$downloads/$1.tar
    if [[ ! -f $tarball ]]; then
        need_packages mmdebstrap
        # It reaches the archive as this system's apt is set up to, which may be through a proxy or a snapshot.
        apt-config dump Acquire::http::Proxy Acquire::Check-Valid-Until >"$work/apt.conf"
        quietly mmdebstrap --variant=apt --format=tar --aptopt="$work/apt.conf" "$1" "$tarball.part"
        mv "$tarball.part" "$tarball"
    fi
    echo "$tarball"
}

# share DIRECTORY [PLACE] shows a directory of the host in the chroot.
share() {
    mkdir -p "$1" "$root${2:-$1}"
    mount --bind "$1" "$root${2:-$1}"
}

# new_root RELEASE makes $root a clean Debian with an ordinary user named user.
new_root() {
    local suite
    suite=$(suite_of "$1")
    mkdir "$root"
    tar -C "$root" -xf "$(base_tarball "$suite")"
    mount --bind "$root" "$root"
    mount -t proc proc "$root/proc"
    mount -t sysfs -o ro sysfs "$root/sys"
    share "$downloads/$suite-packages" /var/cache/apt/archives
    cp /etc/resolv.conf "$root/etc"
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/quick"
    echo 'user:x:1000:1000::/home/user:/bin/sh' >>"$root/etc/passwd"
    install -d -o 1000 -g 1000 "$root/home/user"
    quietly apt_inside update
}

inside() {
    env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive chroot "$root" "$@"
}

as_user() {
    inside setpriv --reuid=1000 --regid=1000 --clear-groups env HOME=/home/user "$@"
}

# With no input, a prompt from dpkg is a failure.
apt_inside() {
    inside apt-get -q -y -o APT::Install-Recommends=false -o Dpkg::Use-Pty=false "$@" </dev/null
}

# built PATTERN SCRIPT [OPTION] prints the package in dist/ that matches, and builds it first if there is none.
built() {
    compgen -G "$project/dist/$1" || "$project/scripts/$2" "${@:3}"
}

# last_release PATTERN SCRIPT does the same for the last release, from its own sources.
last_release() {
    local commit=3fbcca0
    local source=$downloads/release-$commit
    mkdir -p "$source"
    git -C "$project" archive "$commit" | tar -C "$source" -xf -
    project=$source built "$@"
}

# conda_prefix NAME PACKAGE... prints the path of an environment from conda-forge, which is made once.
conda_prefix() {
    [[ -d $downloads/$1/conda-meta ]] ||
        quietly micromamba create --yes --prefix "$downloads/$1" --channel conda-forge "${@:2}"
    echo "$downloads/$1"
}

# Prints the path of an environment with the glibc and libgcc of RHEL 9.
old_libraries() {
    conda_prefix glibc-2.34-gcc-11 sysroot_linux-64=2.34 libgcc-ng=11
}

# publish PACKAGE... makes $work/repo with a throw-away key, and shows it in the chroot at the same path.
publish() {
    need_packages gnupg
    if [[ ! -d $work/gnupg ]]; then
        mkdir -m 700 "$work/gnupg"
        quietly gpg --homedir "$work/gnupg" --batch --passphrase '' --quick-generate-key 'Lanewise test' rsa3072 sign
        share "$work/repo"
    fi
    GNUPGHOME=$work/gnupg quietly "$project/scripts/make-repo" --key 'Lanewise test' --output "$work/repo" "$@"
}

# subscribe SUITE does in the chroot what docs/install.md tells a user to do.
subscribe() {
    install -D -m 644 "$work/repo/lanewise.asc" "$root/etc/apt/keyrings/lanewise.asc"
    cp "$work/repo/lanewise-$1.sources" "$root/etc/apt/sources.list.d"
    quietly apt_inside update --error-on=any
}

add_gpu_driver() {
    cc -shared -fPIC -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 "$project/tests/tool/stand_in_driver.c" \
        -o "$root/usr/lib/libgpu.so"
    echo /usr/lib/libgpu.so >"$root$vendors/gpu.icd"
}

# From now on, $root/srv/offences lists each use of `dpkg-divert --local` by a maintainer script.
watch_diversions() {
    : >"$root/srv/offences"
    install -m 755 /dev/stdin "$root/usr/sbin/dpkg-divert" <<'END'
#!/bin/sh
case "$DPKG_MAINTSCRIPT_NAME: $*" in ?*:*--local*) echo "$DPKG_MAINTSCRIPT_NAME: $*" >>/srv/offences ;; esac
exec /usr/bin/dpkg-divert "$@"
END
}

has_no_offence() {
    diff /dev/null "$root/srv/offences"
}

# The platforms that an ordinary user's programs see, in order, on one line.
platforms() {
    as_user clinfo --list | LC_ALL=C sed -nE 's/^Platform #[0-9]+: (\S+).*/\1/p' | paste -s -d ' '
}
