add_library(faulty_driver MODULE faulty_driver.c)
set_target_properties(faulty_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_link_libraries(faulty_driver PRIVATE -Wl,--no-as-needed lanewise)

lw_add_python_tests()
