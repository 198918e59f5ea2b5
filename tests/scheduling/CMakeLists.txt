add_library(lw_machines STATIC machines.c)
target_link_libraries(lw_machines PUBLIC lw_guest PRIVATE PkgConfig::HWLOC)

lw_add_c_tests(lw_machines lw_runtime)
lw_add_python_tests()

# The pool's own sources, with every lock, wake-up and atomic change counted.
file(GLOB pool_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/runtime/pool/*.c)
add_library(lw_counted_pool OBJECT ${pool_sources})
target_compile_options(lw_counted_pool PRIVATE "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/counting.h")
target_link_libraries(scheduling_large_machines lw_counted_pool)
target_link_options(scheduling_large_machines PRIVATE LINKER:--wrap=lw_chunks_taker)
