/* A twin of each entry point, with its very type, that turns the arguments into words and the words into a call. */
#include "api/diagnostics/trace.h"

#include "api/entry_points.h"
#include "api/icd.h"
#include "runtime/objects/error.h"
#include "runtime/objects/object.h"

#define PUN(type) \
    union { \
        union lw_word word; \
        __typeof__(type) value; \
    }
#define TO_WORD(type, given) ((PUN(type)){.value = (given)}).word
#define FROM_WORD(type, given) ((PUN(type)){.word = (given)}).value
#define DESCRIBE(place, type, name, ...) {#name, #__VA_ARGS__ "p"}
#define PARAMETER(place, type, ...) type argument_##place
#define PACK(place, type, ...) TO_WORD(type, argument_##place)
#define UNPACK(place, type, ...) FROM_WORD(type, end[-(place)])

#define WRAP(khronos, ours, result, ...) \
    static union lw_word call_##ours(const union lw_word *end) \
    { \
        return TO_WORD(result, lw_api_##ours(LW_MAP(UNPACK, __VA_ARGS__))); \
    } \
    static result traced_##ours(LW_MAP(PARAMETER, __VA_ARGS__)) \
    { \
        static const struct lw_traced_parameter parameters[] = {LW_MAP(DESCRIBE, __VA_ARGS__)}; \
        static const struct lw_traced entry = {#khronos, #result, parameters, LW_COUNT(parameters), call_##ours}; \
        return FROM_WORD(result, lw_trace(&entry, (union lw_word[]){LW_MAP(PACK, __VA_ARGS__)})); \
    }
LW_TYPED_ENTRY_POINTS(WRAP)
LW_EXTENSION_ENTRY_POINTS(WRAP)

static union lw_word call_unload_compiler(const union lw_word *end)
{
    (void)end;
    return (union lw_word){.code = lw_api_unload_compiler()};
}

static cl_int traced_unload_compiler(void)
{
    static const struct lw_traced entry = {"clUnloadCompiler", "cl_int", NULL, 0, call_unload_compiler};
    return lw_trace(&entry, NULL).code;
}

static union lw_word call_svm_free(const union lw_word *end)
{
    lw_api_svm_free(end[-2].pointer, end[-1].pointer);
    return (union lw_word){0};
}

static void traced_svm_free(cl_context context, void *pointer)
{
    static const struct lw_traced_parameter parameters[] = {{"context", "p"}, {"svm_pointer", "p"}};
    static const struct lw_traced entry = {"clSVMFree", "void", parameters, LW_COUNT(parameters), call_svm_free};
    lw_trace(&entry, (union lw_word[]){{.pointer = context}, {.pointer = pointer}});
}

void *lw_traced_twin(void *function)
{
#define TRY_TWIN(khronos, ours, ...) \
    if (function == (void *)lw_api_##ours) \
        return (void *)traced_##ours;
    LW_EXTENSION_ENTRY_POINTS(TRY_TWIN)
    LW_ALIASES(TRY_TWIN)
    return function;
}

void lw_trace_install(void)
{
#define INSTALL(khronos, ours, ...) lw_dispatch.named.khronos = traced_##ours;
    LW_ENTRY_POINTS(INSTALL)
    lw_dispatch.slots[LW_SUGGESTED_SIZE_SLOT] = (void *)traced_get_kernel_suggested_local_work_size;
    lw_error_observer = lw_trace_error;
}
