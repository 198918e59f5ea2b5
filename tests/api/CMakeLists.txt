lw_add_c_tests(lw_test_support Threads::Threads)

# A fault here is often a deadlock.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES TIMEOUT 180)

# Its child starts threads after a fork.
set_property(TEST api/background APPEND PROPERTY ENVIRONMENT_MODIFICATION
    "TSAN_OPTIONS=string_append::die_after_fork=0")
