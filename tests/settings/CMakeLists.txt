add_compile_definitions(PROJECT_DIR="${PROJECT_SOURCE_DIR}")
lw_add_c_tests(lw_support)
