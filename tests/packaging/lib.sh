# What the packaging tests share. They run as root in a mount namespace of their own, and change only chroots.
# shellcheck shell=bash disable=SC2034

source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib/common.sh"
[[ ${1:-} != --help ]] || usage 0
source "$project/scripts/lib/chroot.sh"
source "$project/scripts/lib/parts.sh"

package_name=lanewise-opencl-icd
vendors=/etc/OpenCL/vendors
passed=0 failed=0 jobs=()

clean_up() {
    local code=$?
    [[ ! -d $work/gnupg ]] || gpgconf --homedir "$work/gnupg" --kill all
    ((${#jobs[@]} == 0)) || kill "${jobs[@]}" 2>/dev/null || true
    ((code == 0)) || [[ ! -f $work/log ]] || tail -n 40 "$work/log" >&2
    remove_work
    echo "$passed passed, $((code ? failed + 1 : failed)) failed"
    exit $((code || failed))
}
trap clean_up EXIT

# A step that must work. Its output is shown only if it does not.
quietly() {
    "$@" >"$work/log" 2>&1 </dev/null || return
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

# new_root RELEASE makes $root a clean Debian with an ordinary user named user.
new_root() {
    drop_root
    unpack_root "$1"
    user_path=/usr/sbin:/usr/bin:/sbin:/bin
    echo 'user:x:1000:1000::/home/user:/bin/sh' >>"$root/etc/passwd"
    install -d -o 1000 -g 1000 "$root/home/user"
    quietly apt_inside update
}

drop_root() {
    ! mountpoint -q "$root" || umount --recursive --lazy "$root"
    rm -rf --one-file-system "$root"
}

allow_sudo() {
    quietly apt_inside install sudo
    echo 'user:*:::::::' >>"$root/etc/shadow"
    echo 'user ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/user"
    echo 'APT::Get::Assume-Yes "true";' >"$root/etc/apt/apt.conf.d/yes"
}

as_user() {
    env -i HOME=/home/user PATH="$user_path" DEBIAN_FRONTEND=noninteractive "$(command -v chroot)" --userspec 1000:1000 \
        "$root" /usr/bin/env -C /home/user "$@"
}

# file_of PART PATTERN prints a file of the last commit's release. $LANEWISE_COMMIT names another commit.
file_of() {
    local directory
    directory=$(part "$1") && compgen -G "$directory/$2"
}

# find_debs RELEASE sets $debs to the packages for that Debian: the driver's, and the tools'.
find_debs() {
    local directory
    directory=$(part "debian$1")
    debs=("$directory"/lanewise-{opencl-icd,tools}_*.deb)
}

# built PATTERN SCRIPT prints the package in dist/ that matches, and builds it on this system first if there is none.
built() {
    compgen -G "$project/dist/$1" || "$project/scripts/$2"
}

declare -A earlier_releases=([1.0]=3fbcca0 [1.1]=493dca4)

# earlier_release RELEASE PATTERN SCRIPT does the same from that release's own sources.
earlier_release() {
    local source=$downloads/release-${earlier_releases[$1]}
    mkdir -p "$source"
    git -C "$project" archive "${earlier_releases[$1]}" | tar -C "$source" -xf -
    project=$source built "${@:2}"
}

# add_application DIRECTORY puts tests/programs/scripted_application.c there, as `application`.
add_application() {
    need_packages gcc ocl-icd-opencl-dev
    cc -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 -DCL_USE_DEPRECATED_OPENCL_1_2_APIS -I "$project/src" \
        "$project"/{tests/programs/scripted_application.c,src/support/buffer.c} -lOpenCL -o "$1/application"
}

# runs_a_kernel [WRAPPER...] as the ordinary user.
runs_a_kernel() {
    prints '^=> 42$' as_user "$@" application 'run=6 * 7'
}

# newer PACKAGE OUTPUT makes an upgrade of it, in which pocl's conffile has changed.
newer() {
    rm -rf "$work/unpacked"
    dpkg-deb --raw-extract "$1" "$work/unpacked"
    sed -i -E '/^Version:/s/$/+1/; s/(lanewise-tools) \([^)]*\)/\1/' "$work/unpacked/DEBIAN/control"
    [[ ! -f $work/unpacked$vendors/pocl.icd ]] || sed -i 's|^|/usr/lib/x86_64-linux-gnu/|' "$work/unpacked$vendors/pocl.icd"
    quietly dpkg-deb -Znone --build "$work/unpacked" "$2"
}

# Puts micromamba in the root, and sets $mamba to the variables that the ordinary user runs it with.
add_micromamba() {
    install -m 755 "$(command -v micromamba)" "$root/usr/bin"
    share_certificates
    share "$downloads/conda-packages" /home/user/packages
    chown 1000:1000 "$root/home/user/packages"
    mamba=(MAMBA_ALWAYS_YES=true MAMBA_ROOT_PREFIX=/home/user/mamba CONDA_PKGS_DIRS=/home/user/packages
        "MAMBA_SSL_VERIFY=$certificates")
}

# Prints the path of an environment with the glibc and libgcc of RHEL 9.
old_libraries() {
    conda_prefix glibc-2.34-gcc-11 sysroot_linux-64=2.34 libgcc-ng=11
}

# The key is named "Lanewise test".
make_key() {
    need_packages gnupg
    export GNUPGHOME=$work/gnupg
    [[ ! -d $GNUPGHOME ]] || return 0
    mkdir -m 700 "$GNUPGHOME"
    quietly gpg --batch --passphrase '' --quick-generate-key 'Lanewise test' rsa3072 sign
}

# publish PACKAGE... makes $work/repo anew, and shows it in the chroot at the same path.
publish() {
    make_key
    mountpoint -q "$root$work/repo" || share "$work/repo"
    rm -rf "$work"/repo/*
    quietly "$project/scripts/make-repo" --key 'Lanewise test' --output "$work/repo" --testing "$@"
}

subscribe() {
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

# Succeeds if no file or diversion has Lanewise's name, and pocl's file is no link.
nothing_is_left() {
    ! { inside find /etc /usr /var/lib /var/cache \( -name apt -o -name dnf \) -prune \
        -o \( -iname '*lanewise*' -o -name pocl.icd -type l \) -print; inside dpkg-divert --list | grep OpenCL || true; } | grep .
}
