/* A twin of each entry point, with its very type, that turns the arguments into words and the words into a call. */
#include "api/trace.h"

#include "api/entry_points.h"
#include "api/trace_parameters.h"
#include "api/trace_types.h"
#include "runtime/objects/error.h"
#include "runtime/objects/object.h"

/* EACH applies F to each type and its place from the end. */
#define EACH_1(F, type) F(type, 1)
#define EACH_2(F, type, ...) F(type, 2), EACH_1(F, __VA_ARGS__)
#define EACH_3(F, type, ...) F(type, 3), EACH_2(F, __VA_ARGS__)
#define EACH_4(F, type, ...) F(type, 4), EACH_3(F, __VA_ARGS__)
#define EACH_5(F, type, ...) F(type, 5), EACH_4(F, __VA_ARGS__)
#define EACH_6(F, type, ...) F(type, 6), EACH_5(F, __VA_ARGS__)
#define EACH_7(F, type, ...) F(type, 7), EACH_6(F, __VA_ARGS__)
#define EACH_8(F, type, ...) F(type, 8), EACH_7(F, __VA_ARGS__)
#define EACH_9(F, type, ...) F(type, 9), EACH_8(F, __VA_ARGS__)
#define EACH_10(F, type, ...) F(type, 10), EACH_9(F, __VA_ARGS__)
#define EACH_11(F, type, ...) F(type, 11), EACH_10(F, __VA_ARGS__)
#define EACH_12(F, type, ...) F(type, 12), EACH_11(F, __VA_ARGS__)
#define EACH_13(F, type, ...) F(type, 13), EACH_12(F, __VA_ARGS__)
#define EACH_14(F, type, ...) F(type, 14), EACH_13(F, __VA_ARGS__)
#define EACH_15(F, type, ...) F(type, 15), EACH_14(F, __VA_ARGS__)
#define EACH_16(F, type, ...) F(type, 16), EACH_15(F, __VA_ARGS__)
#define SEVENTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, chosen, ...) chosen
#define EACH(F, ...) \
    SEVENTEENTH(__VA_ARGS__, EACH_16, EACH_15, EACH_14, EACH_13, EACH_12, EACH_11, EACH_10, EACH_9, EACH_8, EACH_7, \
                EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, )(F, __VA_ARGS__)

#define PUN(type) \
    union { \
        union lw_word word; \
        __typeof__(type) value; \
    }
#define TO_WORD(type, given) ((PUN(type)){.value = (given)}).word
#define FROM_WORD(type, given) ((PUN(type)){.word = (given)}).value
#define PARAMETER(type, place) type argument_##place
#define PACK(type, place) TO_WORD(type, argument_##place)
#define UNPACK(type, place) FROM_WORD(type, end[-(place)])

#define DESCRIBE(khronos, ours) \
    static union lw_word call_##ours(const union lw_word *end); \
    static const struct lw_traced entry_##ours = {#khronos, LW_SHOW_##khronos, call_##ours};
LW_ENTRY_POINTS(DESCRIBE)
LW_EXTENSION_ENTRY_POINTS(DESCRIBE)

#define WRAP(ours, result, ...) \
    static union lw_word call_##ours(const union lw_word *end) \
    { \
        return TO_WORD(result, lw_api_##ours(EACH(UNPACK, __VA_ARGS__))); \
    } \
    static result traced_##ours(EACH(PARAMETER, __VA_ARGS__)) \
    { \
        return FROM_WORD(result, lw_trace(&entry_##ours, (union lw_word[]){EACH(PACK, __VA_ARGS__)})); \
    }
LW_ENTRY_POINT_TYPES(WRAP)

static union lw_word call_unload_compiler(const union lw_word *end)
{
    (void)end;
    return (union lw_word){.code = lw_api_unload_compiler()};
}

static cl_int traced_unload_compiler(void)
{
    return lw_trace(&entry_unload_compiler, NULL).code;
}

static union lw_word call_svm_free(const union lw_word *end)
{
    lw_api_svm_free(end[-2].pointer, end[-1].pointer);
    return (union lw_word){0};
}

static void traced_svm_free(cl_context context, void *pointer)
{
    lw_trace(&entry_svm_free, (union lw_word[]){{.pointer = context}, {.pointer = pointer}});
}

void *lw_traced_twin(void *function)
{
#define TRY_TWIN(khronos, ours) \
    if (function == (void *)lw_api_##ours) \
        return (void *)traced_##ours;
    LW_EXTENSION_ENTRY_POINTS(TRY_TWIN)
    LW_ALIASES(TRY_TWIN)
    return function;
}

void lw_trace_install(void)
{
#define INSTALL(khronos, ours) lw_dispatch.named.khronos = traced_##ours;
    LW_ENTRY_POINTS(INSTALL)
    lw_dispatch.slots[LW_SUGGESTED_SIZE_SLOT] = (void *)traced_get_kernel_suggested_local_work_size;
    lw_error_observer = lw_trace_error;
}
