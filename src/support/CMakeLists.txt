file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(lw_support STATIC ${sources})
target_link_libraries(lw_support PUBLIC Threads::Threads)
