# Every .cl file here becomes part of one bitcode file, which lw_builtins holds with the list of its symbols.
foreach(program clang llvm-link llvm-nm)
    find_program(LANEWISE_${program} ${program}-19 REQUIRED)
endforeach()

# Clang's built-in declarations hide behind our definitions of the same name; those of opencl-c.h do not.
set(flags --target=spir64 -cl-std=CL3.0 -cl-no-stdinc -include opencl-c.h -I${PROJECT_SOURCE_DIR}/src
    -O2 -fno-vectorize -fno-slp-vectorize -fno-strict-aliasing -fno-jump-tables -ffp-contract=off
    -cl-fp32-correctly-rounded-divide-sqrt -fomit-frame-pointer -fno-ident -Wall -Wextra
    -Wno-c23-extensions -Wno-atomic-alignment $<$<BOOL:${LANEWISE_WERROR}>:-Werror>)

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cl)
foreach(source ${sources})
    string(REPLACE / _ part ${source}.bc)
    set(part ${CMAKE_CURRENT_BINARY_DIR}/${part})
    add_custom_command(OUTPUT ${part}
        COMMAND ${LANEWISE_clang} ${flags} -MD -MF ${part}.d -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${part}
        DEPENDS ${source} DEPFILE ${part}.d COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND parts ${part})
endforeach()

set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/builtins.bc)
set(symbols ${CMAKE_CURRENT_BINARY_DIR}/builtins.symbols)
add_custom_command(OUTPUT ${bitcode} ${symbols}
    COMMAND ${LANEWISE_llvm-link} ${parts} -o ${bitcode}
    COMMAND ${LANEWISE_llvm-nm} --defined-only --extern-only --just-symbol-name ${bitcode} > ${symbols}
    DEPENDS ${parts} VERBATIM)

# Compiler caches do not see what .incbin reads, so this file goes around them.
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.o)
add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_C_COMPILER} -c ${CMAKE_CURRENT_SOURCE_DIR}/embedded.S -fcf-protection -o ${embedded}
    DEPENDS embedded.S ${bitcode} ${symbols} VERBATIM)
add_library(lw_builtins STATIC ${embedded})
set_target_properties(lw_builtins PROPERTIES LINKER_LANGUAGE C)
