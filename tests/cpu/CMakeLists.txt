lw_add_c_tests(lw_cpu)
lw_add_python_tests()
