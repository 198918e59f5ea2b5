# --with portable: see scripts/build-rpm. --define 'llvm N': another LLVM than the system's.
%bcond_with portable
%{!?system_llvm: %global system_llvm %(llvm-config --version 2>/dev/null | grep -oE '^[0-9]+' || echo 19)}
%{!?llvm: %global llvm %{system_llvm}}
%global sleef_major %(pkg-config --modversion sleef 2>/dev/null | grep -oE '^[0-9]+' || echo 3)

%if %{with portable}
# The libraries that it brings are its own affair.
%global __provides_exclude_from ^%{_libdir}/lanewise/
%global __requires_exclude ^lib(cpuid|sleef)[.]
%endif

%global previous_compiler %{_libdir}/lanewise/lanewise-cc.previous
%global upgrading %{_localstatedir}/lib/rpm-state/lanewise-upgrade

Name:           lanewise
Version:        1.2.0
Release:        1%{?dist}
Summary:        OpenCL driver for x86-64 CPUs

# The compiler holds Clang's OpenCL headers.
License:        MIT AND Apache-2.0 WITH LLVM-exception%{?with_portable: AND BSD-2-Clause AND BSD-3-Clause AND BSL-1.0}
URL:            @ADDRESS@
Source0:        %{url}/files/%{name}-%{version}.tar.gz

ExclusiveArch:  x86_64

%if %{llvm} == %{system_llvm}
BuildRequires:  clang-devel >= 19
BuildRequires:  lld-devel >= 19
BuildRequires:  llvm-devel >= 19
%else
BuildRequires:  clang-devel(major) = %{llvm}
BuildRequires:  lld-devel(major) = %{llvm}
BuildRequires:  llvm-devel(major) = %{llvm}
%endif
BuildRequires:  cmake >= 3.22
BuildRequires:  gcc
BuildRequires:  gcc-c++
BuildRequires:  ninja-build
BuildRequires:  opencl-headers
BuildRequires:  pkgconfig(hwloc)
BuildRequires:  pkgconfig(inih)
BuildRequires:  pkgconfig(json-c)
BuildRequires:  pkgconfig(libcpuid)
BuildRequires:  pkgconfig(libxxhash)
BuildRequires:  pkgconfig(libzstd)
BuildRequires:  pkgconfig(OpenCL)
BuildRequires:  pkgconfig(sleef)
BuildRequires:  pkgconfig(zlib)
BuildRequires:  spirv-headers-devel
BuildRequires:  systemd-rpm-macros

%if %{without portable}
Requires:       opencl-filesystem
# Only compiled kernels load it.
Requires:       libsleef.so.%{sleef_major}()(64bit)
%endif
# Loaded when workers first start. Without it they know nothing of caches and nodes.
Recommends:     libhwloc.so.15()(64bit)
Suggests:       clinfo

%description
Lanewise runs OpenCL programs on any 64-bit Intel or AMD processor, from SSE2
to AVX-512. It puts work-items in the lanes of the vector registers, and uses
all cores. The lanewise command tests the driver, diagnoses faults, and sets
its place beside pocl.

%prep
%autosetup

%build
%cmake -G Ninja -DBUILD_TESTING=OFF -DLANEWISE_LLVM=%{llvm} -DLANEWISE_PORTABLE=%{with portable}
%cmake_build

%install
%cmake_install
install -D -p -m 644 data/lanewise.conf %{buildroot}%{_sysconfdir}/lanewise/lanewise.conf

%check
%{_vpath_builddir}/bin/lanewise selftest

# Programs that run on release 1.0 or 1.1 do not hold their compiler open. The new one hands them to this.
%pre
if [ $1 -gt 1 ]; then
    case "$(%{_bindir}/lanewise --version)" in
    *' 1.'[01].*) ln -f %{_libdir}/lanewise/lanewise-cc %{previous_compiler} || : ;;
    esac
fi

%post
%systemd_post lanewise-register.service
if [ $1 -gt 1 ]; then
    install -D /dev/null %{upgrading} || :
fi

%preun
%systemd_preun lanewise-register.service
if [ $1 -eq 0 ]; then
    %{_bindir}/lanewise unregister || :
fi
# The system cache's entries serve only this build of the compiler.
rm -rf %{previous_compiler} %{_localstatedir}/cache/lanewise || :

%postun
%systemd_postun lanewise-register.service

# By now the libraries that the self-test needs are all in place.
%posttrans
if [ -e %{upgrading} ]; then
    rm -f %{upgrading}
    %{_bindir}/lanewise register --refresh --retest || :
else
    %{_bindir}/lanewise register || :
fi

%transfiletriggerin -- %{_sysconfdir}/OpenCL/vendors
%{_bindir}/lanewise register --refresh >/dev/null || :

%transfiletriggerpostun -- %{_sysconfdir}/OpenCL/vendors
if [ -x %{_bindir}/lanewise ]; then
    %{_bindir}/lanewise register --refresh >/dev/null || :
fi

%files
%license LICENSE
%doc README.md CHANGELOG.md docs/*.md docs/*.svg
%{_bindir}/lanewise
%{_libdir}/liblanewise.so.1{,.*}
%{_libdir}/lanewise/
%{_unitdir}/lanewise-register.service
%{_mandir}/man1/lanewise.1*
%{_mandir}/man5/lanewise.conf.5*
%{bash_completions_dir}/lanewise
%if %{with portable}
%license %{_datadir}/lanewise/
%endif
%dir %{_sysconfdir}/lanewise
%config(noreplace) %{_sysconfdir}/lanewise/lanewise.conf
%ghost %attr(0644,root,root) %{_sysconfdir}/lanewise/conflicts.conf
%ghost %attr(0644,root,root) %{_sysconfdir}/OpenCL/vendors/lanewise.icd
%ghost %dir %attr(0755,root,root) %{_sharedstatedir}/lanewise
%ghost %attr(0644,root,root) %{_sharedstatedir}/lanewise/record

%changelog
* Sat Jan 02 2027 @MAINTAINER@ - 1.2.0-1
- New release; see CHANGELOG.md

* Tue Dec 29 2026 @MAINTAINER@ - 1.1.0-1
- New release; see CHANGELOG.md

* Fri Dec 25 2026 @MAINTAINER@ - 1.0.0-1
- First release
