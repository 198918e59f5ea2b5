file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(lw_runtime STATIC ${sources})
target_link_libraries(lw_runtime PUBLIC lw_abi ${CMAKE_DL_LIBS} m)
