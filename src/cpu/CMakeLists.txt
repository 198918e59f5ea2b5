file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(lw_cpu STATIC ${sources})
target_link_libraries(lw_cpu PUBLIC lw_support)
