add_library(lw_math_test STATIC evaluate.c format.c inputs.c references.c)
target_link_libraries(lw_math_test PUBLIC lw_test_support lw_support m)
lw_add_c_tests(lw_math_test)
