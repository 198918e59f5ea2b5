add_executable(random_runner arguments.c islands.c runner.c)
# The reference kernels call back into the runner.
set_property(TARGET random_runner PROPERTY ENABLE_EXPORTS ON)
target_link_libraries(random_runner lw_test_support ${CMAKE_DL_LIBS})
lw_add_python_tests()
lw_add_test(random/first_seeds ${LANEWISE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py 0-31)
add_dependencies(random_runner on_variant)
