# The `product` target, which is all that is installed, and the rules that install it.

set(manual ${PROJECT_BINARY_DIR}/lanewise.1)
add_custom_command(OUTPUT ${manual}
    COMMAND bash ${PROJECT_SOURCE_DIR}/scripts/lib/make-manual $<TARGET_FILE:lanewise-tool> > ${manual}
    DEPENDS lanewise-tool scripts/lib/make-manual data/lanewise.1.in VERBATIM)
add_custom_target(product ALL DEPENDS ${manual})
add_dependencies(product lanewise lanewise-cc lanewise-tool)

# lanewise.conf(5) takes its list from the rows of LW_OPTIMIZATIONS.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/support/optimizations.h)
file(READ src/support/optimizations.h table)
set(row "\"([a-z0-9-]+)\",[ \\\n]+\"([^\";]+)\"")
string(REGEX MATCHALL "${row}" rows "${table}")
list(TRANSFORM rows REPLACE "${row}" ".TP\n.B \\1\n\\2")
list(TRANSFORM rows REPLACE "-" "\\\\-")
list(JOIN rows "\n" OPTIMIZATIONS)
configure_file(data/lanewise.conf.5.in lanewise.conf.5 @ONLY)

set(private ${libdir}/lanewise)
install(TARGETS lanewise LIBRARY DESTINATION ${libdir} NAMELINK_SKIP)
install(TARGETS lanewise-cc DESTINATION ${private})
install(TARGETS lanewise-tool)
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/lanewise.conf.5 DESTINATION ${CMAKE_INSTALL_MANDIR}/man5)
install(FILES data/lanewise.bash RENAME lanewise DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES data/lanewise-register.service DESTINATION lib/systemd/system)

# The prefix is known only while installing. In the system's own library directory the soname is enough.
set(soname_suffices 0)
if(CMAKE_LIBRARY_ARCHITECTURE AND libdir STREQUAL "lib/${CMAKE_LIBRARY_ARCHITECTURE}")
    set(soname_suffices 1)
endif()
install(CODE "
    get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}/\" ABSOLUTE)
    set(LANEWISE_LIBRARY \"\${prefix}/${libdir}/liblanewise.so.1\")
    if(${soname_suffices} AND prefix STREQUAL \"/usr\")
        set(LANEWISE_LIBRARY liblanewise.so.1)
    endif()
    configure_file([[${PROJECT_SOURCE_DIR}/etc-opencl-vendors/lanewise.icd.in]]
        [[${PROJECT_BINARY_DIR}/installed/lanewise.icd]] @ONLY)")
install(FILES ${PROJECT_BINARY_DIR}/installed/lanewise.icd DESTINATION ${private}/vendors)

if(LANEWISE_PORTABLE)
    include(${CMAKE_CURRENT_LIST_DIR}/portable/libraries.cmake)
endif()
