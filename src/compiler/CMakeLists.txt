find_program(LANEWISE_LLVM_CONFIG NAMES llvm-config-19 REQUIRED)
foreach(place includedir libdir bindir)
    execute_process(COMMAND ${LANEWISE_LLVM_CONFIG} --${place} OUTPUT_VARIABLE llvm_${place}
        OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
execute_process(COMMAND ${llvm_bindir}/clang -print-resource-dir OUTPUT_VARIABLE clang_resources
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

add_library(lw_llvm INTERFACE)
target_include_directories(lw_llvm SYSTEM INTERFACE ${llvm_includedir})
target_link_directories(lw_llvm INTERFACE ${llvm_libdir})
if(LANEWISE_PORTABLE)
    include(${PROJECT_SOURCE_DIR}/cmake/portable/llvm.cmake)
else()
    target_link_libraries(lw_llvm INTERFACE lldELF lldCommon clang-cpp LLVM z zstd)
endif()

file(READ ${clang_resources}/include/opencl-c-base.h base_header HEX)
string(REGEX REPLACE "(..)" "0x\\1," base_header ${base_header})
file(CONFIGURE OUTPUT opencl-c-base.inc CONTENT "${base_header}\n")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/server/main.c)
add_library(lw_compiler STATIC ${sources})
target_link_libraries(lw_compiler PUBLIC lw_abi lw_builtins lw_llvm m)
target_include_directories(lw_compiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(lw_compiler PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
set_target_properties(lw_compiler PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_executable(lanewise-cc server/main.c)
target_link_libraries(lanewise-cc lw_compiler)
set_target_properties(lanewise-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lanewise)
