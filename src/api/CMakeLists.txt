file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(lanewise SHARED ${sources})
target_link_libraries(lanewise PRIVATE lw_runtime)
set_target_properties(lanewise PROPERTIES SOVERSION 1)
# nodelete: workers may still be running when a loader closes the driver.
# Bsymbolic: the loader exports the same names, and the driver must never get those for its own.
target_link_options(lanewise PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic LINKER:--exclude-libs,ALL)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/vendors/lanewise.icd CONTENT "$<TARGET_SONAME_FILE:lanewise>\n")
