pkg_check_modules(CPUID REQUIRED IMPORTED_TARGET GLOBAL libcpuid)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(lw_cpu STATIC ${sources})
target_link_libraries(lw_cpu PUBLIC lw_support PRIVATE PkgConfig::CPUID ${CMAKE_DL_LIBS})
# Unoptimized, the race would time the spills of one side.
set_source_files_properties(gathers.c PROPERTIES COMPILE_OPTIONS -O2)
