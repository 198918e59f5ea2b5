pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(lw_abi STATIC ${sources})
target_link_libraries(lw_abi PUBLIC lw_cpu PkgConfig::XXHASH)
