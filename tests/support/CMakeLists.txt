file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(lw_test_support STATIC ${sources})
target_link_libraries(lw_test_support PUBLIC PkgConfig::CMOCKA PkgConfig::OPENCL lw_cpu lw_support m)
