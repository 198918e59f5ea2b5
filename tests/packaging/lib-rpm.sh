# What the tests of the RPMs share. Source it after lib.sh.
# shellcheck shell=bash disable=SC2154

need_packages rpm dnf

# make_rpm NAME VERSION HEADER-LINES FILES-SECTION [INSTALL-SECTION] prints the new package's path.
make_rpm() {
    printf '%s\n' "Name: $1" "Version: $2" 'Release: 1' 'Summary: For a test' 'License: MIT' "$3" '%description' \
        'For a test.' '%install' "${5:-}" '%files' "$4" >"$work/$1.spec"
    quietly rpmbuild -bb --define "_topdir $work/rpmbuild" --define '__os_install_post %{nil}' "$work/$1.spec"
    echo "$work/rpmbuild/RPMS/x86_64/$1-$2-1.x86_64.rpm"
}

# make_pocl VERSION: its library is a link to Debian's, so that removing it is like removing the real one.
make_pocl() {
    local library=/usr/lib/x86_64-linux-gnu/libpocl.so.2-rpm
    make_rpm pocl "$1" 'AutoReqProv: no' "$vendors/pocl.icd"$'\n'"$library" \
        "mkdir -p %{buildroot}$vendors %{buildroot}${library%/*}
         ln -s libpocl.so.2 %{buildroot}$library
         echo $library >%{buildroot}$vendors/pocl.icd"
}

# make_system PACKAGE... tells rpm that the root has what these require.
make_system() {
    make_rpm system 1 "$(rpm -qp --requires "$@" | grep -v -E '^(rpmlib\(|config\()' | sort -u | sed 's/^/Provides: /')" \
        "%dir $vendors" "mkdir -p %{buildroot}$vendors"
}

# new_rpm_root PACKAGE... is a Debian 12 with their libraries and pocl's, which does not look as if dpkg manages it.
new_rpm_root() {
    local clang
    mapfile -t clang < <(rpm -qp --requires "$@" | sed -nE 's/^(libclang-cpp)\.so\.([0-9]+)[.0-9]*\(\).*/\1\2/p')
    new_root 12
    quietly apt_inside install clinfo libpocl2 libsleef3 libcpuid16 libinih1 libjson-c5 "${clang[@]}"
    rm "$root/var/lib/dpkg/status"
}

dnf_inside() {
    dnf --assumeyes --refresh --installroot "$root" --releasever 1 --setopt reposdir="$work/repo" "$@"
}
