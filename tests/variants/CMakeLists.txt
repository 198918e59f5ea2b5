add_executable(on_variant on_variant.c)
target_link_libraries(on_variant lw_test_support)

# Many tests go through all the variants that the host has. These tell in CTest's summary which ones that leaves out.
foreach(variant sse2 ssse3 sse4.2 avx avx2 avx512)
    lw_add_test(variants/${variant} on_variant ${variant} $<TARGET_FILE:lanewise-tool> probe --json)
    set_property(TEST variants/${variant} PROPERTY PASS_REGULAR_EXPRESSION "\"variant\": \"${variant}\"")
endforeach()
