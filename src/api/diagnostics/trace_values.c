#include "api/diagnostics/trace_values.h"

#include "api/entry_points.h"
#include "runtime/objects/object.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_ITEMS = 16, MOST_BYTES = 32, LONGEST_NAME = 64 };

static const struct {
    cl_uint value;
    const char *name;
} constants[] = {
#include "constant_names.inc"
};

static const struct {
    char kind;
    cl_bitfield bits;
    const char *name;
} flags[] = {
#define FLAG(kind, name) {kind, name, #name}
    FLAG('t', CL_DEVICE_TYPE_ALL),
    FLAG('t', CL_DEVICE_TYPE_DEFAULT),
    FLAG('t', CL_DEVICE_TYPE_CPU),
    FLAG('t', CL_DEVICE_TYPE_GPU),
    FLAG('t', CL_DEVICE_TYPE_ACCELERATOR),
    FLAG('t', CL_DEVICE_TYPE_CUSTOM),
    FLAG('m', CL_MEM_READ_WRITE),
    FLAG('m', CL_MEM_WRITE_ONLY),
    FLAG('m', CL_MEM_READ_ONLY),
    FLAG('m', CL_MEM_USE_HOST_PTR),
    FLAG('m', CL_MEM_ALLOC_HOST_PTR),
    FLAG('m', CL_MEM_COPY_HOST_PTR),
    FLAG('m', CL_MEM_HOST_WRITE_ONLY),
    FLAG('m', CL_MEM_HOST_READ_ONLY),
    FLAG('m', CL_MEM_HOST_NO_ACCESS),
    FLAG('m', CL_MEM_SVM_FINE_GRAIN_BUFFER),
    FLAG('m', CL_MEM_SVM_ATOMICS),
    FLAG('m', CL_MEM_KERNEL_READ_AND_WRITE),
    FLAG('w', CL_MAP_READ),
    FLAG('w', CL_MAP_WRITE),
    FLAG('w', CL_MAP_WRITE_INVALIDATE_REGION),
    FLAG('q', CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
    FLAG('q', CL_QUEUE_PROFILING_ENABLE),
    FLAG('q', CL_QUEUE_ON_DEVICE),
    FLAG('q', CL_QUEUE_ON_DEVICE_DEFAULT),
};

static void show_hex(struct lw_buffer *text, uint64_t value)
{
    lw_buffer_printf(text, "%#" PRIx64, value);
}

static void show_constant(struct lw_buffer *text, uint64_t value)
{
    for (size_t i = 0; i < LW_COUNT(constants); i++)
        if (constants[i].value == value) {
            lw_buffer_printf(text, "%s", constants[i].name);
            return;
        }
    show_hex(text, value);
}

static void show_flags(struct lw_buffer *text, char kind, cl_bitfield bits)
{
    const char *separator = "";
    for (size_t i = 0; i < LW_COUNT(flags); i++)
        if (flags[i].kind == kind && (bits & flags[i].bits) == flags[i].bits) {
            lw_buffer_printf(text, "%s%s", separator, flags[i].name);
            bits &= ~flags[i].bits;
            separator = "|";
        }
    if (bits || !*separator)
        lw_buffer_printf(text, "%s%#" PRIx64, separator, bits);
}

static void show_decimal(struct lw_buffer *text, uint64_t value)
{
    lw_buffer_printf(text, "%" PRIu64, value);
}

static void show_list(struct lw_buffer *text, const uint64_t *items, size_t count,
                      void (*show)(struct lw_buffer *, uint64_t))
{
    lw_buffer_printf(text, "{");
    for (size_t i = 0; i < LW_MIN(count, MOST_ITEMS); i++) {
        lw_buffer_printf(text, "%s", i ? ", " : "");
        show(text, items[i]);
    }
    lw_buffer_printf(text, "%s}", count > MOST_ITEMS ? ", ..." : "");
}

static void show_narrow_list(struct lw_buffer *text, const uint32_t *items, size_t count)
{
    uint64_t wide[MOST_ITEMS];
    for (size_t i = 0; i < LW_MIN(count, MOST_ITEMS); i++)
        wide[i] = items[i];
    show_list(text, wide, count, show_decimal);
}

static void show_properties(struct lw_buffer *text, const uint64_t *properties)
{
    size_t count = 0;
    while (count <= MOST_ITEMS && properties[count])
        count += 2;
    show_list(text, properties, count, show_constant);
}

/* Its type is unknown here, so a value of a number's size is shown as one. */
static void show_bytes(struct lw_buffer *text, const unsigned char *bytes, size_t size)
{
    uint64_t number = 0;
    if (size > 0 && size <= sizeof number && (size & (size - 1)) == 0) {
        memcpy(&number, bytes, size);
        (number >> 24 ? show_hex : show_decimal)(text, number);
        return;
    }
    lw_buffer_printf(text, "<");
    for (size_t i = 0; i < LW_MIN(size, MOST_BYTES); i++)
        lw_buffer_printf(text, "%s%02x", i ? " " : "", bytes[i]);
    lw_buffer_printf(text, "%s>", size > MOST_BYTES ? " ..." : "");
}

static void show_answer(struct lw_buffer *text, const char *answer, size_t size)
{
    size_t printable = 0;
    while (printable < size && (isprint((unsigned char)answer[printable]) || answer[printable] == '\n'))
        printable++;
    if (printable + 1 != size || answer[printable]) {
        show_bytes(text, (const unsigned char *)answer, size);
        return;
    }
    size_t shown = LW_MIN(strcspn(answer, "\n"), LONGEST_NAME);
    lw_buffer_printf(text, "\"%.*s\"%s", (int)shown, answer, shown < printable ? "..." : "");
}

static void show_kernel(struct lw_buffer *text, cl_kernel kernel)
{
    size_t size = 0;
    lw_buffer_printf(text, "%p", (void *)kernel);
    if (!lw_is(kernel, LW_KERNEL) || lw_api_get_kernel_info(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size))
        return;
    lw_buffer_printf(text, "<");
    char *name = lw_buffer_extend(text, size);
    if (name && lw_api_get_kernel_info(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL) == CL_SUCCESS)
        name[size - 1] = '>';
}

static void show_image_format(struct lw_buffer *text, const cl_image_format *format)
{
    show_list(text, (uint64_t[]){format->image_channel_order, format->image_channel_data_type}, 2, show_constant);
}

static void show_image_description(struct lw_buffer *text, const cl_image_desc *image)
{
    lw_buffer_printf(text, "{");
    show_constant(text, image->image_type);
    lw_buffer_printf(text, ", %zux%zux%zu, array_size=%zu, row_pitch=%zu, slice_pitch=%zu, mem_object=%p}",
                     image->image_width, image->image_height, image->image_depth, image->image_array_size,
                     image->image_row_pitch, image->image_slice_pitch, (void *)image->buffer);
}

/* For the kinds that are pointers, once it is known not to be NULL. */
static void show_target(struct lw_buffer *text, char kind, const union lw_word *word, uint32_t count)
{
    const void *target = word->pointer;
    switch (kind) {
    case 's':
        lw_buffer_printf(text, "\"%s\"", (const char *)target);
        break;
    case 'k':
        show_kernel(text, word->pointer);
        break;
    case 'f':
        show_image_format(text, target);
        break;
    case 'g':
        show_image_description(text, target);
        break;
    case 'o':
        show_properties(text, target);
        break;
    case 'r': /* a cl_buffer_region */
        show_list(text, target, 2, show_decimal);
        break;
    case '3':
        show_list(text, target, 3, show_decimal);
        break;
    case 'd':
    case 'D': /* a size for each dimension */
        show_list(text, target, LW_MIN(count, 3), show_decimal);
        break;
    case 'l':
        show_list(text, target, count, show_hex);
        break;
    case 'y':
        show_narrow_list(text, target, count);
        break;
    case 'L': /* handles, with their count in the next argument */
        show_list(text, target, LW_MIN(count, *(const cl_uint *)word[1].pointer), show_hex);
        break;
    case 'v': /* bytes, with their size in the argument before */
        show_bytes(text, target, word[-1].wide);
        break;
    case 'A': /* the answer to a query, with its size in the next argument */
        show_answer(text, target, LW_MIN(word[-1].wide, *(const size_t *)word[1].pointer));
        break;
    case 'H':
        show_hex(text, *(const uint64_t *)target);
        break;
    case 'C':
    case 'U':
        show_decimal(text, *(const cl_uint *)target);
        break;
    case 'S':
    case 'Z':
        show_decimal(text, *(const size_t *)target);
        break;
    default:
        show_hex(text, word->wide);
    }
}

void lw_show_value(struct lw_buffer *text, char kind, const union lw_word *word, uint32_t count)
{
    if (kind == 'u' || kind == 'z')
        show_decimal(text, kind == 'u' ? word->narrow : word->wide);
    else if (kind == 'i')
        lw_buffer_printf(text, "%" PRId32, word->code);
    else if (kind == 'n')
        show_constant(text, word->narrow);
    else if (strchr("tmwq", kind))
        show_flags(text, kind, word->wide);
    else if (!word->pointer)
        lw_buffer_printf(text, "NULL");
    else
        show_target(text, kind, word, count);
}
