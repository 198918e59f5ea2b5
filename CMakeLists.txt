cmake_minimum_required(VERSION 3.22)
project(lanewise VERSION 1.2.0 LANGUAGES C CXX)

include(GNUInstallDirs)
include(CTest)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree is laid out like an installation, so the driver finds its helper the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(RELATIVE_PATH libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${libdir})

option(LANEWISE_WERROR "Treat warnings as errors" OFF)
option(LANEWISE_PORTABLE "Bring LLVM and the other libraries along, for systems with glibc 2.34 or later" OFF)
set(LANEWISE_SANITIZE "" CACHE STRING "Sanitizers for the C code, such as address,undefined or thread")

# -march=x86-64 overrides a distribution's higher default: only kernels may use more than the baseline.
add_compile_options(-march=x86-64 -Wall -Wextra $<$<BOOL:${LANEWISE_WERROR}>:-Werror>)
# Newer headers hide cl_khr_command_buffer among the beta extensions.
add_compile_definitions(CL_ENABLE_BETA_EXTENSIONS)
add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=300 LW_VERSION="${PROJECT_VERSION}")
foreach(release 1_0 1_1 1_2 2_0 2_1 2_2)
    add_compile_definitions(CL_USE_DEPRECATED_OPENCL_${release}_APIS)
endforeach()
include_directories(src)
if(LANEWISE_SANITIZE)
    # The C++ files stay plain, like the LLVM libraries whose containers they share.
    add_compile_options(
        "$<$<COMPILE_LANGUAGE:C>:-fsanitize=${LANEWISE_SANITIZE};-fno-sanitize-recover=all;-fno-omit-frame-pointer>")
    add_link_options(-fsanitize=${LANEWISE_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
# Only compiled kernels link to SLEEF.
pkg_check_modules(SLEEF REQUIRED sleef>=3.5)
include(cmake/llvm.cmake)

foreach(part support cpu abi builtins compiler runtime api tool)
    add_subdirectory(src/${part})
endforeach()
include(cmake/search_paths.cmake)
include(cmake/install.cmake)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
