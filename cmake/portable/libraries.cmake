# Brings along each library whose soname differs between distributions, or that some lack. They are Debian 12's.

foreach(library INIH XXHASH JSON_C)
    get_target_property(shared PkgConfig::${library} INTERFACE_LINK_LIBRARIES)
    list(TRANSFORM shared REPLACE "\\.so$" .a OUTPUT_VARIABLE static)
    set_target_properties(PkgConfig::${library} PROPERTIES INTERFACE_LINK_LIBRARIES "${static}")
endforeach()

# SLEEF has no static archive, and that of libcpuid cannot go into a shared library.
foreach(library cpuid sleef)
    find_library(${library}_link ${library} NO_CACHE REQUIRED)
    file(REAL_PATH ${${library}_link} file)
    string(REGEX MATCH "lib${library}\\.so\\.[0-9]+" soname ${file})
    install(FILES ${file} RENAME ${soname} DESTINATION ${private})
endforeach()
set_target_properties(lanewise PROPERTIES INSTALL_RPATH $ORIGIN/lanewise)
set_target_properties(lanewise-cc PROPERTIES INSTALL_RPATH $ORIGIN)
set_target_properties(lanewise-tool PROPERTIES INSTALL_RPATH $ORIGIN/../${private})

foreach(package llvm-${llvm_major}-dev libcpuid-dev libinih-dev libjson-c-dev libsleef-dev libxxhash-dev libzstd-dev
    spirv-headers)
    file(REAL_PATH /usr/share/doc/${package}/copyright file)
    install(FILES ${file} RENAME ${package} DESTINATION ${CMAKE_INSTALL_DATADIR}/lanewise/licenses)
    # Debian's files only point to the text of a common licence, such as LLVM's.
    file(READ ${file} text)
    string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" mentioned "${text}")
    list(APPEND common ${mentioned})
endforeach()
list(REMOVE_DUPLICATES common)
foreach(link ${common})
    file(REAL_PATH ${link} file)
    install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATADIR}/lanewise/licenses/common-licenses)
endforeach()
