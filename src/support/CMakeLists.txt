pkg_check_modules(INIH REQUIRED IMPORTED_TARGET GLOBAL inih)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(lw_support STATIC ${sources})
target_link_libraries(lw_support PUBLIC Threads::Threads PRIVATE PkgConfig::INIH)
