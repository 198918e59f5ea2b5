option(LANEWISE_FUZZERS "Build the libFuzzer targets; the compiler must be Clang" OFF)
if(NOT LANEWISE_FUZZERS)
    # Only so that clang-tidy finds LLVM's headers.
    add_library(fuzz_spirv OBJECT EXCLUDE_FROM_ALL fuzz_spirv.c)
    target_link_libraries(fuzz_spirv lw_llvm)
    return()
endif()

add_compile_options(-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -UNDEBUG)
add_link_options(-fsanitize=fuzzer,address,undefined)

# The parsers once more, with instrumentation.
add_library(lw_fuzzed STATIC)
foreach(part lw_support lw_abi lw_runtime)
    target_sources(lw_fuzzed PRIVATE $<TARGET_PROPERTY:${part},SOURCES>)
endforeach()
foreach(source result.c frontend/options.c)
    target_sources(lw_fuzzed PRIVATE ${PROJECT_SOURCE_DIR}/src/compiler/${source})
endforeach()
target_compile_definitions(lw_fuzzed PRIVATE $<TARGET_PROPERTY:lw_abi,COMPILE_DEFINITIONS>)
target_link_libraries(lw_fuzzed PUBLIC lw_runtime)

add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} lw_fuzzed)
    add_dependencies(fuzzers ${name})
endforeach()

# The reader builds on much of the compiler, of which only it is instrumented.
file(GLOB reader CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/compiler/frontend/spirv/*.c)
target_sources(fuzz_spirv PRIVATE ${reader})
target_include_directories(fuzz_spirv PRIVATE ${PROJECT_BINARY_DIR}/src/compiler)
target_link_libraries(fuzz_spirv lw_compiler)
