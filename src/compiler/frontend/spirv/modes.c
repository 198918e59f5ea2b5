/* Execution modes, as the attributes that Clang gives a kernel. What is in no row of the table is refused. */
#include "abi/sub_group_size.h"
#include "compiler/frontend/spirv/reader.h"

enum { FIRST_OPERAND = 2 };

struct mode;
typedef void applier(struct lw_spv_reader *r, const struct mode *mode, struct lw_spv_kernel *kernel);

struct mode {
    uint32_t number;
    applier *apply; /* NULL for a hint, and for what holds anyway */
    const char *attribute;
    unsigned count;
};

void lw_spv_set_metadata(struct lw_spv_reader *r, LLVMValueRef kernel, const char *kind, LLVMValueRef *values,
                         unsigned count)
{
    LLVMMetadataRef *parts = LW_NEW(r->unit.pool, LLVMMetadataRef, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = LLVMValueAsMetadata(values[i]);
    LLVMGlobalSetMetadata(kernel, LLVMGetMDKindIDInContext(r->unit.context, kind, (unsigned)strlen(kind)),
                          LLVMMDNodeInContext2(r->unit.context, parts, count));
}

static void set_numbers(struct lw_spv_reader *r, const struct mode *mode, struct lw_spv_kernel *kernel)
{
    bool has_ids = mode->number >= SpvExecutionModeSubgroupsPerWorkgroupId;
    LLVMValueRef numbers[3];
    for (unsigned i = 0; i < mode->count; i++) {
        uint32_t word = lw_spv_word(r, FIRST_OPERAND + i);
        uint64_t number = has_ids ? lw_spv_number(r, word) : word;
        numbers[i] = LLVMConstInt(r->unit.i32, LW_MIN(number, UINT32_MAX), false);
    }
    lw_spv_set_metadata(r, kernel->value, mode->attribute, numbers, mode->count);
}

/* The low half is the kind of the components, and the high half their number. */
static void set_type_hint(struct lw_spv_reader *r, const struct mode *mode, struct lw_spv_kernel *kernel)
{
    const struct lw_unit *unit = &r->unit;
    LLVMTypeRef types[] = {unit->i8,  LLVMInt16TypeInContext(unit->context), unit->i32,
                           unit->i64, LLVMHalfTypeInContext(unit->context),  unit->f32,
                           unit->f64};
    uint32_t kind = lw_spv_word(r, FIRST_OPERAND) & 0xffff, length = lw_spv_word(r, FIRST_OPERAND) >> 16;
    lw_spv_require(r, kind < LW_COUNT(types), "its type is unknown");
    LLVMValueRef hint[] = {LLVMGetUndef(length > 1 ? LLVMVectorType(types[kind], length) : types[kind]),
                           lw_int(unit->i32, 1)};
    lw_spv_set_metadata(r, kernel->value, mode->attribute, hint, LW_COUNT(hint));
}

static void make_initializer(struct lw_spv_reader *r, const struct mode *mode, struct lw_spv_kernel *kernel)
{
    (void)mode;
    lw_spv_require(r, !LLVMCountParams(kernel->value), "an Initializer cannot have parameters");
    if (!kernel->is_initializer)
        lw_list_add(r->unit.pool, &r->initializers, kernel->value);
    kernel->is_initializer = true;
}

static const struct mode modes[] = {
    {SpvExecutionModeLocalSize, set_numbers, "reqd_work_group_size", 3},
    {SpvExecutionModeLocalSizeId, set_numbers, "reqd_work_group_size", 3},
    {SpvExecutionModeLocalSizeHint, set_numbers, "work_group_size_hint", 3},
    {SpvExecutionModeLocalSizeHintId, set_numbers, "work_group_size_hint", 3},
    {SpvExecutionModeSubgroupSize, set_numbers, LW_SUB_GROUP_SIZE_ATTRIBUTE, 1},
    {SpvExecutionModeSubgroupsPerWorkgroup, set_numbers, LW_SUB_GROUP_COUNT_ATTRIBUTE, 1},
    {SpvExecutionModeSubgroupsPerWorkgroupId, set_numbers, LW_SUB_GROUP_COUNT_ATTRIBUTE, 1},
    {SpvExecutionModeVecTypeHint, set_type_hint, "vec_type_hint"},
    {SpvExecutionModeInitializer, make_initializer},
    {SpvExecutionModeContractionOff},
    {SpvExecutionModeDenormPreserve},
    {SpvExecutionModeSignedZeroInfNanPreserve},
    {SpvExecutionModeRoundingModeRTE},
    {SpvExecutionModeFloatingPointModeIEEEINTEL},
    {SpvExecutionModeMaxWorkgroupSizeINTEL},
    {SpvExecutionModeMaxWorkDimINTEL},
    {SpvExecutionModeNoGlobalOffsetINTEL},
    {SpvExecutionModeNumSIMDWorkitemsINTEL},
    {SpvExecutionModeSchedulerTargetFmaxMhzINTEL},
    {5157}, /* ArithmeticPoisonKHR */
    {6028}, /* FPFastMathDefault */
    {6461}, /* MaximumRegistersINTEL */
    {6462}, /* MaximumRegistersIdINTEL */
    {6463}, /* NamedMaximumRegistersINTEL */
};

static void apply(struct lw_spv_reader *r)
{
    struct lw_spv_kernel *kernel = lw_spv_id(r, 0, LW_SPV_FUNCTION)->owner->kernel;
    const struct mode *mode = modes;
    while (mode->number != lw_spv_word(r, 1))
        if (++mode == modes + LW_COUNT(modes))
            lw_spv_refuse(r, lw_spv_term(r, "ExecutionMode", lw_spv_word(r, 1)));
    for (; kernel && mode->apply; kernel = kernel->twin)
        mode->apply(r, mode, kernel);
}

/* As Clang lists the constructors of C++ for OpenCL. */
static void list_initializers(struct lw_spv_reader *r)
{
    enum { DEFAULT_PRIORITY = 65535 };
    LLVMValueRef *entries = LW_NEW(r->unit.pool, LLVMValueRef, r->initializers.count);
    for (unsigned i = 0; i < r->initializers.count; i++) {
        LLVMValueRef entry[] = {lw_int(r->unit.i32, DEFAULT_PRIORITY), r->initializers.items[i],
                                LLVMConstNull(r->unit.pointer)};
        entries[i] = LLVMConstStructInContext(r->unit.context, entry, LW_COUNT(entry), false);
        LLVMSetLinkage(r->initializers.items[i], LLVMInternalLinkage);
    }
    LLVMValueRef all = LLVMConstArray2(LLVMTypeOf(entries[0]), entries, r->initializers.count);
    LLVMValueRef list =
        LLVMAddGlobalInAddressSpace(r->unit.module, LLVMTypeOf(all), "llvm.global_ctors", LW_SPACE_GLOBAL);
    LLVMSetInitializer(list, all);
    LLVMSetLinkage(list, LLVMAppendingLinkage);
}

void lw_spv_apply_modes(struct lw_spv_reader *r)
{
    lw_each(struct lw_spv_instruction *, mode, &r->modes) {
        r->now = *mode;
        apply(r);
    }
    if (r->initializers.count)
        list_initializers(r);
}
