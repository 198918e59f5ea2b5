set(pytest ${LANEWISE_PYTHON} -m pytest -q -p no:cacheprovider)
lw_add_test(cases/vectorized ${pytest} ${CMAKE_CURRENT_SOURCE_DIR})
lw_add_test(cases/width_1 ${CMAKE_COMMAND} -E env LANEWISE_VECTORIZE=0 ${pytest} ${CMAKE_CURRENT_SOURCE_DIR})
lw_add_test(cases/in_background ${CMAKE_COMMAND} -E env LANEWISE_BACKGROUND=1 ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/test_habits.py)

set(with_calls calls kept_functions ordering)
list(TRANSFORM with_calls REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/test_\\0.py")
lw_add_test(cases/small_calls_inlined ${CMAKE_COMMAND} -E env LANEWISE_DISABLE= ${pytest} ${with_calls})

set(on_each_variant aliasing close_math habits idle_lanes kept_functions large_kernels ordering sub_group_sizes variables
    work_groups)
list(TRANSFORM on_each_variant REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/test_\\0.py")
foreach(variant sse2 ssse3 sse4.2 avx avx2)
    lw_add_test(cases/${variant} on_variant ${variant} ${pytest} ${on_each_variant})
endforeach()
