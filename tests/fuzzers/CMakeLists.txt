option(LANEWISE_FUZZERS "Build the libFuzzer targets; the compiler must be Clang" OFF)
if(NOT LANEWISE_FUZZERS)
    return()
endif()

add_compile_options(-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -UNDEBUG)
add_link_options(-fsanitize=fuzzer,address,undefined)

# The parsers once more, with instrumentation.
add_library(lw_fuzzed STATIC)
foreach(part lw_support lw_abi lw_runtime)
    target_sources(lw_fuzzed PRIVATE $<TARGET_PROPERTY:${part},SOURCES>)
endforeach()
target_link_libraries(lw_fuzzed PUBLIC lw_runtime)

add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} lw_fuzzed)
    add_dependencies(fuzzers ${name})
endforeach()
