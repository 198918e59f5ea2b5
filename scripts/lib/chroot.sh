# Clean Debian systems to build and test in. Source it after common.sh, in a script that then runs again as root, in a
# mount namespace of its own. It gets $work, and in it $root; remove_work removes both.
# shellcheck shell=bash disable=SC2034,SC2154

if [[ ! ${LANEWISE_UNSHARED:-} ]]; then
    mapfile -t settings < <(env | grep -E '^LANEWISE_(KEEP|COMMIT|DOWNLOADS|LLVM)=')
    as_root env LANEWISE_UNSHARED=1 "${settings[@]}" unshare --mount "$0" "$@"
    exit
fi
unset LANEWISE_UNSHARED

need_packages mount
umask 022
downloads=${LANEWISE_DOWNLOADS:-${XDG_CACHE_HOME:-$HOME/.cache}/lanewise-builds}
# /tmp may be small, and may forbid programs and devices.
work=$(mktemp -d -p /var/tmp lanewise-XXXXXX)
root=$work/root
chmod 755 "$work"
mkdir -p "$downloads"

remove_work() {
    ! mountpoint -q "$root" || umount --recursive --lazy "$root"
    if [[ ${LANEWISE_KEEP:-} ]]; then echo "Kept $work" >&2; else rm -rf --one-file-system "$work"; fi
}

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
        archive_settings >"$work/apt.conf"
        # Ubuntu 22.04 knows none of the keys that sign Debian 12.
        install -m 644 "$project/data/debian-12-archive.asc" "$work"
        TMPDIR=$work mmdebstrap --variant=apt --format=tar --aptopt="$work/apt.conf" --keyring=/usr/share/keyrings \
            --keyring="$work/debian-12-archive.asc" "$1" "$work/base.tar" >&2 || return
        mv "$work/base.tar" "$tarball.part" && mv "$tarball.part" "$tarball" || return
    fi
    echo "$tarball"
}

# share DIRECTORY [PLACE] shows a directory of the host in the chroot.
share() {
    mkdir -p "$1" "$root${2:-$1}"
    mount --bind "$1" "$root${2:-$1}"
}

# unpack_root RELEASE makes $root a clean Debian 12, 13 or testing.
unpack_root() {
    local suite tarball
    suite=$(suite_of "$1")
    tarball=$(base_tarball "$suite")
    mkdir "$root"
    tar -C "$root" -xf "$tarball"
    mount --bind "$root" "$root"
    mount -t proc proc "$root/proc"
    mount -t sysfs -o ro sysfs "$root/sys"
    share "$downloads/$suite-packages" /var/cache/apt/archives
    # Another chroot may be installing from there.
    touch "$work/lock" "$root/var/cache/apt/archives/lock"
    mount --bind "$work/lock" "$root/var/cache/apt/archives/lock"
    cp /etc/resolv.conf "$root/etc"
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/quick"
}

# Programs in the chroot that are given SSL_CERT_FILE=$certificates trust what this system trusts.
certificates=/etc/host-certificates.crt
share_certificates() {
    install -m 644 /etc/ssl/certs/ca-certificates.crt "$root$certificates"
}

inside() {
    env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive chroot "$root" "$@"
}

# With no input, a prompt from dpkg is a failure.
apt_inside() {
    inside apt-get -q -y -o APT::Install-Recommends=false -o Dpkg::Use-Pty=false "$@" </dev/null
}

# conda_prefix NAME PACKAGE... prints the path of an environment from conda-forge, which is made once.
conda_prefix() {
    [[ -d $downloads/$1/conda-meta ]] ||
        micromamba create --yes --quiet --prefix "$downloads/$1" --channel conda-forge "${@:2}" >&2 || return
    echo "$downloads/$1"
}
