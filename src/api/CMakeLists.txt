file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(lanewise SHARED ${sources})
target_link_libraries(lanewise PRIVATE lw_runtime)
set_target_properties(lanewise PROPERTIES SOVERSION 1)
# nodelete: workers may still be running when a loader closes the driver.
# Bsymbolic: the loader exports the same names, and the driver must never get those for its own.
target_link_options(lanewise PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic LINKER:--exclude-libs,ALL)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/vendors/lanewise.icd CONTENT "$<TARGET_SONAME_FILE:lanewise>\n")

# The names of OpenCL's enumerations, for traces. Their values have four hexadecimal digits; the first name counts.
find_file(LANEWISE_CL_HEADER CL/cl.h REQUIRED)
set(definition "^#define +(CL_[A-Za-z0-9_]+) +(0x[1-5][0-9A-F][0-9A-F][0-9A-F]).*")
cmake_path(REPLACE_FILENAME LANEWISE_CL_HEADER cl_ext.h OUTPUT_VARIABLE extension_header)
set(rows)
foreach(header ${LANEWISE_CL_HEADER} ${extension_header} newer_names.h)
  file(STRINGS ${header} found REGEX "${definition}")
  list(APPEND rows ${found})
endforeach()
list(TRANSFORM rows REPLACE "${definition}" "{\\2, \"\\1\"},\n")
string(JOIN "" rows ${rows})
file(CONFIGURE OUTPUT constant_names.inc CONTENT "${rows}")
target_include_directories(lanewise PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
