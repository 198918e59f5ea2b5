# Gives lw_llvm the static LLVM, Clang and lld. The linker takes from each archive only what is used.
file(GLOB archives ${llvm_libdir}/libLLVM*.a ${llvm_libdir}/libclang[A-Z]*.a)
add_library(lw_stand_ins STATIC ${CMAKE_CURRENT_LIST_DIR}/stand_ins.c)
target_link_libraries(lw_llvm INTERFACE
    -Wl,--gc-sections -Wl,--start-group lldELF lldCommon ${archives} -Wl,--end-group lw_stand_ins z -l:libzstd.a)
# RHEL 9 has an older C++ library than Debian 12.
target_link_options(lw_llvm INTERFACE -static-libstdc++)
