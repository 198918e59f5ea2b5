lw_add_c_tests(lw_test_support lw_runtime)
lw_add_python_tests()
target_compile_definitions(programs_binaries PRIVATE KEPT_BINARIES="${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(scripted_application scripted_application.c)
target_link_libraries(scripted_application PkgConfig::OPENCL lw_support ${CMAKE_DL_LIBS})

add_executable(faulty_helper faulty_helper.c)
target_link_libraries(faulty_helper lw_abi)
