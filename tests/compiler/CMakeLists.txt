lw_add_c_tests(lw_abi)
add_dependencies(compiler_helper lanewise-cc)
target_compile_definitions(compiler_helper PRIVATE HELPER="$<TARGET_FILE:lanewise-cc>")

lw_add_python_tests()

add_executable(lanewise-opt opt/main.c)
target_link_libraries(lanewise-opt lw_compiler)
