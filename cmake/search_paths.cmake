# Installed programs find the libraries that they were built with, even where the system's loader does not look, as on a
# cluster with modules. The compiler process ignores LD_LIBRARY_PATH, and a job may run with no module loaded.

# lw_search_in(TARGET DIRECTORY...) skips what is below /usr/lib, which the distribution has told its loader about.
function(lw_search_in target)
    set(directories ${ARGN})
    list(FILTER directories INCLUDE REGEX "^/")
    list(FILTER directories EXCLUDE REGEX "^(/usr)?/lib(64)?(/|$)")
    list(REMOVE_DUPLICATES directories)
    if(directories)
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${directories})
        set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH ${directories})
    endif()
endfunction()

if(NOT LANEWISE_PORTABLE)
    set(shared ${CPUID_LIBDIR} ${INIH_LIBDIR} ${XXHASH_LIBDIR})
    lw_search_in(lanewise ${shared} ${HWLOC_LIBDIR} ${SLEEF_LIBDIR})
    lw_search_in(lanewise-tool ${shared} ${HWLOC_LIBDIR} ${SLEEF_LIBDIR} ${JSON_C_LIBDIR} ${OPENCL_LIBDIR})

    # An LLVM of that kind may also need the libstdc++ and other libraries of the modules that are loaded now. Only the
    # older tag, DT_RPATH, serves the libraries of a program too.
    if(NOT llvm_libdir MATCHES "^/usr/lib")
        string(REPLACE : ";" of_modules "$ENV{LD_LIBRARY_PATH}")
        set(LANEWISE_MODULE_PATH "${of_modules}" CACHE STRING "LD_LIBRARY_PATH as it was when LLVM was found")
        target_link_options(lanewise-cc PRIVATE LINKER:--disable-new-dtags)
    endif()
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6 OUTPUT_VARIABLE cxx_library)
    cmake_path(GET cxx_library PARENT_PATH cxx_libdir)
    cmake_path(NORMAL_PATH cxx_libdir)
    lw_search_in(lanewise-cc ${llvm_libdir} ${shared} ${cxx_libdir} ${LANEWISE_MODULE_PATH})
endif()
