pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(lw_abi STATIC ${sources})
target_link_libraries(lw_abi PUBLIC lw_cpu PkgConfig::XXHASH)
target_include_directories(lw_abi SYSTEM PUBLIC ${SPIRV_INCLUDE_DIR})
# The rest of the code reads these from release.h, and so is the same for every LLVM.
string(REGEX MATCH "^[0-9]+" sleef_major ${SLEEF_VERSION})
target_compile_definitions(lw_abi PRIVATE LW_LLVM_MAJOR=${llvm_major} LW_SLEEF_MAJOR=${sleef_major}
    LW_SLEEF_SONAME="libsleef.so.${sleef_major}" LW_DRIVER_VERSION="${PROJECT_VERSION}+llvm${llvm_major}")
