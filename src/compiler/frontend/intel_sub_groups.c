#include "compiler/frontend/intel_sub_groups.h"

#include "support/macros.h"

#include <stdio.h>
#include <string.h>

#define DECLARE "__attribute__((overloadable, convergent)) "

static const char *const lengths[] = {"", "2", "4", "8", "16", "3"};
static const char *const types[] = {"char", "uchar", "short", "ushort", "int",   "uint",
                                    "long", "ulong", "half",  "float",  "double"};
enum { NARROW_TYPES = 4 };

static const struct block {
    const char *suffix, *type;
    unsigned length_count;
} blocks[] = {{"", "uint", 4}, {"_ui", "uint", 4}, {"_uc", "uchar", 5}, {"_us", "ushort", 5}, {"_ul", "ulong", 4}};

static void declare_shuffles(struct lw_buffer *header, const char *type)
{
    lw_buffer_printf(header,
                     DECLARE
                     "%1$s intel_sub_group_shuffle(%1$s, uint), intel_sub_group_shuffle_xor(%1$s, uint), "
                     "intel_sub_group_shuffle_up(%1$s, %1$s, uint), intel_sub_group_shuffle_down(%1$s, %1$s, uint), "
                     "intel_sub_group_broadcast(%1$s, uint);\n",
                     type);
}

static void declare_reductions(struct lw_buffer *header, const char *type)
{
    static const char *const kinds[] = {"reduce", "scan_inclusive", "scan_exclusive"};
    for (size_t i = 0; i < LW_COUNT(kinds); i++)
        lw_buffer_printf(header,
                         DECLARE "%1$s intel_sub_group_%2$s_add(%1$s), intel_sub_group_%2$s_min(%1$s), "
                                 "intel_sub_group_%2$s_max(%1$s);\n",
                         type, kinds[i]);
}

static void declare_blocks(struct lw_buffer *header, const struct block *block, const char *length, bool has_read_write)
{
    char to_global[32], to_local[32];
    const char *const sources[] = {to_global, to_local, "read_only image2d_t, int2", "read_write image2d_t, int2"};
    const char *const targets[] = {to_global + strlen("const "), to_local + strlen("const "),
                                   "write_only image2d_t, int2", "read_write image2d_t, int2"};
    snprintf(to_global, sizeof to_global, "const global %s *", block->type);
    snprintf(to_local, sizeof to_local, "const local %s *", block->type);
    for (unsigned i = 0; i < 3U + has_read_write; i++)
        lw_buffer_printf(header,
                         DECLARE "%1$s%2$s intel_sub_group_block_read%3$s%2$s(%4$s);\n" DECLARE
                                 "void intel_sub_group_block_write%3$s%2$s(%5$s, %1$s%2$s);\n",
                         block->type, length, block->suffix, sources[i], targets[i]);
}

void lw_declare_intel_sub_groups(struct lw_buffer *header, bool has_read_write_images)
{
    lw_buffer_printf(header, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    for (size_t i = 0; i < LW_COUNT(types); i++) {
        for (size_t j = 0; j < LW_COUNT(lengths); j++) {
            char type[16];
            snprintf(type, sizeof type, "%s%s", types[i], lengths[j]);
            declare_shuffles(header, type);
        }
        if (i < NARROW_TYPES)
            declare_reductions(header, types[i]);
    }
    lw_buffer_printf(header, "#pragma OPENCL EXTENSION cl_khr_fp16 : disable\n");
    for (size_t i = 0; i < LW_COUNT(blocks); i++)
        for (size_t j = 0; j < blocks[i].length_count; j++)
            declare_blocks(header, &blocks[i], lengths[j], has_read_write_images);
}
