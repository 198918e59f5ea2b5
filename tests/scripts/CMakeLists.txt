lw_add_python_tests()
