lw_add_c_tests(lw_test_support Threads::Threads)

# A fault here is often a deadlock.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES TIMEOUT 180)
