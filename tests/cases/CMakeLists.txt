set(pytest ${LANEWISE_PYTHON} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
lw_add_test(cases/vectorized ${pytest})
lw_add_test(cases/width_1 ${CMAKE_COMMAND} -E env LANEWISE_VECTORIZE=0 ${pytest})
