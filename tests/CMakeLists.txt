pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)
# Distributions install PyOpenCL for the system's interpreter, which need not be the first on PATH.
find_program(LANEWISE_PYTHON python3 HINTS /usr/bin REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
include_directories(.)

# The tests find this build's own Clang and FileCheck beside their programs.
find_program(llvm_filecheck NAMES FileCheck-${llvm_major} FileCheck NAMES_PER_DIR NO_CACHE
    HINTS ${llvm_bindir} ${llvm_bindir}/../libexec/llvm)
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(CREATE_LINK ${llvm_clang} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/clang SYMBOLIC)
if(llvm_filecheck)
    file(CREATE_LINK ${llvm_filecheck} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/FileCheck SYMBOLIC)
endif()

# lw_add_test(NAME COMMAND...) runs a command on the driver of this build tree, with a cache in the tree.
# Kernels run in tuned code from their first launch, unless a test turns background work on.
function(lw_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_property(TEST ${name} PROPERTY ENVIRONMENT
        OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/vendors LANEWISE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache
        LANEWISE_BUILD_DIR=${PROJECT_BINARY_DIR} LANEWISE_ASSERT=1 LANEWISE_BACKGROUND=0 PYTHONDONTWRITEBYTECODE=1)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# lw_add_c_tests(LIBRARY...) makes a cmocka program, and a test named FOLDER/NAME, of each test_NAME.c here.
function(lw_add_c_tests)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB sources CONFIGURE_DEPENDS test_*.c)
    foreach(source ${sources})
        string(REGEX REPLACE ".*/test_(.*)\\.c$" "\\1" name ${source})
        add_executable(${folder}_${name} ${source})
        target_link_libraries(${folder}_${name} PkgConfig::CMOCKA ${ARGN})
        lw_add_test(${folder}/${name} ${folder}_${name})
        set_property(TEST ${folder}/${name} PROPERTY LABELS c)
    endforeach()
endfunction()

# lw_add_python_tests() makes a test named FOLDER/NAME of each test_NAME.py here.
function(lw_add_python_tests)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB sources CONFIGURE_DEPENDS test_*.py)
    foreach(source ${sources})
        string(REGEX REPLACE ".*/test_(.*)\\.py$" "\\1" name ${source})
        lw_add_test(${folder}/${name} ${LANEWISE_PYTHON} -m pytest -q -p no:cacheprovider ${source})
    endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
