#!/bin/bash
# The build script of recipe.yaml.
set -euo pipefail

# conda-forge has neither libcpuid nor inih, so the package holds those of the Debian system that builds it.
system=/usr/lib/x86_64-linux-gnu borrowed=$PWD/borrowed private=$PREFIX/lib/lanewise
mkdir -p "$borrowed"/{include,lib,licenses} "$private"
cp /usr/include/libcpuid/* /usr/include/ini.h "$borrowed/include"
cp "$system"/{libcpuid.so,libinih.a} "$borrowed/lib"
cp "$system/$(readlink "$system/libcpuid.so" | grep -oE 'libcpuid\.so\.[0-9]+')" "$private"
for library in libcpuid inih; do
    printf '%s\n' "Name: $library" 'Description:' 'Version: 0' "Cflags: -I$borrowed/include" \
        "Libs: -L$borrowed/lib -l${library#lib}" >"$borrowed/lib/$library.pc"
    cp "/usr/share/doc/lib${library#lib}-dev/copyright" "$borrowed/licenses/$library"
done
# Only hwloc's header is used, but pkg-config would insist on the development files of what that library links.
sed /^Requires.private/d "$PREFIX/lib/pkgconfig/hwloc.pc" >"$borrowed/lib/hwloc.pc"
# The compiler holds lld and Clang's OpenCL headers.
cp /usr/share/common-licenses/Apache-2.0 "$borrowed/licenses"

# shellcheck disable=SC2086 # CMAKE_ARGS is a list of words
LDFLAGS="$LDFLAGS -L$borrowed/lib" PKG_CONFIG_PATH=$borrowed/lib:$PREFIX/lib/pkgconfig \
    cmake -G Ninja -S . -B build $CMAKE_ARGS -DBUILD_TESTING=OFF \
    -DCMAKE_INSTALL_RPATH="$PREFIX/lib;$private" -DLANEWISE_LLVM_CONFIG="$PREFIX/bin/llvm-config"
cmake --build build --parallel "$CPU_COUNT"
cmake --install build --strip
rm -r "$PREFIX/lib/systemd"

# The environment's loader looks here.
install -D -m 644 "$private/vendors/lanewise.icd" "$PREFIX/etc/OpenCL/vendors/lanewise.icd"
