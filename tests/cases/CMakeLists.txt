set(pytest ${LANEWISE_PYTHON} -m pytest -q -p no:cacheprovider)
lw_add_test(cases/vectorized ${pytest} ${CMAKE_CURRENT_SOURCE_DIR})
lw_add_test(cases/width_1 ${CMAKE_COMMAND} -E env LANEWISE_VECTORIZE=0 ${pytest} ${CMAKE_CURRENT_SOURCE_DIR})
# A variant that the host lacks runs as the best that it has.
foreach(variant sse2 ssse3 sse4.2 avx avx2)
    lw_add_test(cases/${variant} ${CMAKE_COMMAND} -E env LANEWISE_VARIANT=${variant} ${pytest}
        ${CMAKE_CURRENT_SOURCE_DIR}/test_valid.py ${CMAKE_CURRENT_SOURCE_DIR}/test_habits.py
        ${CMAKE_CURRENT_SOURCE_DIR}/test_sub_group_sizes.py)
endforeach()
