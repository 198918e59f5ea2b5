pkg_check_modules(CPUID REQUIRED IMPORTED_TARGET GLOBAL libcpuid)
# Only for its header: the library is loaded when it is needed.
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET GLOBAL hwloc>=2.4)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(lw_cpu STATIC ${sources})
target_link_libraries(lw_cpu PUBLIC lw_support PRIVATE PkgConfig::CPUID ${CMAKE_DL_LIBS})
target_include_directories(lw_cpu SYSTEM PRIVATE ${HWLOC_INCLUDE_DIRS})
# Unoptimized, the race would time the spills of one side.
set_source_files_properties(gathers.c PROPERTIES COMPILE_OPTIONS -O2)
