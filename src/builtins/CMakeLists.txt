# Every .cl file here becomes bitcode and a list of its symbols, which lw_builtins holds.

# Clang's built-in declarations hide behind our definitions of the same name; those of opencl-c.h do not.
set(flags --target=spir64 -cl-std=CL3.0 -cl-no-stdinc -include opencl-c.h -I${PROJECT_SOURCE_DIR}/src
    -O2 -fno-vectorize -fno-slp-vectorize -fno-strict-aliasing -fno-jump-tables -ffp-contract=off
    -cl-fp32-correctly-rounded-divide-sqrt -fomit-frame-pointer -fno-ident -Wall -Wextra
    -Wno-c23-extensions -Wno-atomic-alignment -Wno-deprecated-builtins -Wno-reserved-identifier
    $<$<BOOL:${LANEWISE_WERROR}>:-Werror>)

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cl)
# The linker loads parts in this order, and again for each later call into them, so those that others call come last.
set(called image/pixel.cl convert.cl math/float.cl integer.cl)
list(REMOVE_ITEM sources ${called})
foreach(source ${sources} ${called})
    string(REPLACE / _ part ${source})
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${part})
    # Bitcode holds the path of its main file, so the source is included into an empty one.
    add_custom_command(OUTPUT ${stem}.bc ${stem}.symbols
        COMMAND ${llvm_clang} ${flags} -MD -MF ${stem}.d -emit-llvm -c -o ${stem}.bc
            -include ${CMAKE_CURRENT_SOURCE_DIR}/${source} -x cl - < /dev/null
        COMMAND ${llvm_nm} --defined-only --extern-only --just-symbol-name ${stem}.bc > ${stem}.symbols
        DEPENDS ${source} DEPFILE ${stem}.d COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND parts ${part})
    list(APPEND files ${stem}.bc ${stem}.symbols)
endforeach()

# Compiler caches do not see what .incbin reads, so this file goes around them.
list(JOIN parts , parts)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.o)
add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_C_COMPILER} -DLW_PARTS=${parts} -fcf-protection -c ${CMAKE_CURRENT_SOURCE_DIR}/embedded.S -o ${embedded}
    DEPENDS embedded.S ${files} VERBATIM)
add_library(lw_builtins STATIC ${embedded})
set_target_properties(lw_builtins PROPERTIES LINKER_LANGUAGE C)
