add_library(lw_guest STATIC guest.c)
target_link_libraries(lw_guest PUBLIC lw_test_support Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(lw_guest PUBLIC DRIVER="$<TARGET_FILE:lanewise>" SANITIZED=$<BOOL:${LANEWISE_SANITIZE}>)

lw_add_c_tests(lw_guest)
lw_add_python_tests()
