add_library(lw_twin STATIC twin.c)
target_link_libraries(lw_twin PUBLIC lw_test_support)
lw_add_c_tests(lw_twin)
