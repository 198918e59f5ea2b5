add_executable(link_bitcode link_bitcode.c)
target_link_libraries(link_bitcode lw_compiler)

set(pytest ${LANEWISE_PYTHON} -m pytest -q -p no:cacheprovider)
lw_add_test(builtins/overloads ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/test_overloads.py)
lw_add_test(builtins/values ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/values)
lw_add_test(builtins/values_sse2 ${CMAKE_COMMAND} -E env LANEWISE_VARIANT=sse2 ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/values)
