add_library(stand_in_driver MODULE stand_in_driver.c)
set_target_properties(stand_in_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_link_libraries(stand_in_driver ${CMAKE_DL_LIBS})

add_executable(miscompiler miscompiler.c)
target_link_libraries(miscompiler lw_abi lw_cpu)

add_executable(faulty_compiler faulty_pass.c ${PROJECT_SOURCE_DIR}/src/compiler/server/main.c)
target_link_libraries(faulty_compiler lw_compiler)
target_link_options(faulty_compiler PRIVATE LINKER:--wrap=lw_export_code)

lw_add_python_tests()
