pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET GLOBAL json-c)
pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(lanewise-tool ${sources})
set_target_properties(lanewise-tool PROPERTIES OUTPUT_NAME lanewise)
target_link_libraries(lanewise-tool PRIVATE lw_runtime PkgConfig::JSON_C PkgConfig::OPENCL ${CMAKE_DL_LIBS} m)

file(RELATIVE_PATH libdir_from_bindir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(lanewise-tool PRIVATE LW_LIBDIR_FROM_BINDIR="${libdir_from_bindir}")

set(LANEWISE_LIBRARY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/liblanewise.so.1)
configure_file(${PROJECT_SOURCE_DIR}/etc-opencl-vendors/lanewise.icd.in
    ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lanewise/vendors/lanewise.icd @ONLY)
