/* Pipes and device-side enqueue, as the functions of builtins/pipe.cl and builtins/enqueue.cl. */
#include "abi/children.h"
#include "compiler/frontend/spirv/reader.h"

enum { MOST_OPERANDS = 10 };

/* A letter stands for the type of an operand or a result:
 *   i  a 32-bit integer     b  a boolean            v  nothing
 *   p  a pipe               h  any other handle     g  a generic pointer     m  a global pointer
 *   r  an ND-range          k  the function of a block */
static LLVMTypeRef type_for(struct lw_spv_reader *r, char letter)
{
    if (strchr("ibv", letter))
        return letter == 'i' ? r->unit.i32 : letter == 'b' ? r->unit.i1 : r->unit.nothing;
    if (strchr("gk", letter))
        return lw_spv_pointer_type(r, LW_GENERIC_SPACE);
    return strchr("pm", letter) ? lw_spv_pointer_type(r, LW_SPACE_GLOBAL) : r->unit.pointer;
}

static LLVMValueRef range_variable(struct lw_spv_reader *r, LLVMTypeRef type)
{
    lw_spv_require(r,
                   LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMCountStructElementTypes(type) == 4 &&
                       LLVMABISizeOfType(r->unit.layout, type) == sizeof(struct lw_ndrange),
                   "its ND-range is not a number and three arrays of three sizes");
    LLVMValueRef variable = lw_variable(&r->unit, type);
    LLVMSetAlignment(variable, _Alignof(struct lw_ndrange));
    return variable;
}

/* Khronos's translator gives a pointer to the range. */
static LLVMValueRef range_at(struct lw_spv_reader *r, uint32_t index)
{
    const struct lw_spv_type *type = lw_spv_type_of(r, index);
    if (type->opcode == SpvOpTypePointer)
        return lw_spv_cast_pointer(r, lw_spv_value(r, index), r->unit.pointer);
    LLVMValueRef variable = range_variable(r, lw_spv_stored(r, type));
    lw_spv_store(r, index, variable, LLVMGetAlignment(variable), false);
    return variable;
}

static LLVMValueRef block_at(struct lw_spv_reader *r, uint32_t index)
{
    const struct lw_spv_id *id = lw_spv_id(r, index, LW_SPV_FUNCTION);
    bool fits = id->owner->labels.count && id->type->count && lw_spv_element(r, id->type)->opcode == SpvOpTypeVoid;
    for (uint64_t i = 0; fits && i < id->type->count; i++)
        fits = id->type->members[i]->opcode == SpvOpTypePointer &&
               (i == 0 || LLVMGetPointerAddressSpace(id->type->members[i]->value) == LW_SPACE_LOCAL);
    lw_spv_require(r, fits, "%%%u is no function that could be enqueued", id->number);
    return LLVMConstAddrSpaceCast(id->value, type_for(r, 'k'));
}

static LLVMValueRef operand_for(struct lw_spv_reader *r, uint32_t index, char letter)
{
    if (letter == 'i')
        return lw_spv_unsigned(r, index, r->unit.i32);
    if (letter == 'r' || letter == 'k')
        return letter == 'r' ? range_at(r, index) : block_at(r, index);
    return lw_spv_cast_pointer(r, lw_spv_operand(r, index, LW_SPV_POINTER), type_for(r, letter));
}

static LLVMValueRef call(struct lw_spv_reader *r, const char *symbol, char result, LLVMValueRef *values, unsigned count)
{
    LLVMTypeRef types[MOST_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(values[i]);
    LLVMValueRef function = lw_spv_declare(r, symbol, LLVMFunctionType(type_for(r, result), types, count, false));
    return lw_spv_build_call(r, function, values, count);
}

/* A rule's name is the letter of the result, those of the operands from `first` on, a space, and the symbol. */
static LLVMValueRef call_as(struct lw_spv_reader *r, uint32_t first, const char *prefix)
{
    const char *form = r->now.rule->name;
    LLVMValueRef values[MOST_OPERANDS];
    unsigned count = (unsigned)strcspn(form + 1, " ");
    for (unsigned i = 0; i < count; i++)
        values[i] = operand_for(r, first + i, form[1 + i]);
    return call(r, lw_spv_format(r, "%s%s", prefix, form + count + 2), *form, values, count);
}

static LLVMValueRef plain(struct lw_spv_reader *r)
{
    return call_as(r, 0, "");
}

static LLVMValueRef together_in(struct lw_spv_reader *r, bool sub_group)
{
    return call_as(r, 1, sub_group ? "__sub_group_" : "__work_group_");
}

static LLVMValueRef together(struct lw_spv_reader *r)
{
    return lw_spv_by_scope(r, together_in);
}

/* The translator gives pointers to the sizes of the local arguments. */
static LLVMValueRef local_size_at(struct lw_spv_reader *r, uint32_t index)
{
    const struct lw_spv_type *type = lw_spv_type_of(r, index);
    if (type->opcode != SpvOpTypePointer)
        return lw_spv_unsigned(r, index, r->unit.i64);
    LLVMTypeRef size = lw_spv_stored(r, lw_spv_element(r, type));
    lw_spv_require(r, lw_spv_is(size, LW_SPV_INTEGER), "a local size is no integer");
    return LLVMBuildIntCast2(r->unit.builder, lw_load(&r->unit, size, lw_spv_value(r, index), 1), r->unit.i64, false,
                             "");
}

/* The flags and the literal's alignment are not needed. */
static LLVMValueRef enqueue(struct lw_spv_reader *r)
{
    static const char letters[] = "h-riggkgi-";
    const uint32_t fixed = sizeof letters - 1;
    LLVMValueRef values[MOST_OPERANDS];
    unsigned count = 0, local_count = r->now.count > fixed ? r->now.count - fixed : 0;
    for (uint32_t i = 0; i < fixed; i++)
        if (letters[i] != '-')
            values[count++] = operand_for(r, i, letters[i]);
    LLVMValueRef sizes = lw_variable(&r->unit, LLVMArrayType2(r->unit.i64, local_count + 1));
    for (unsigned i = 0; i < local_count; i++)
        lw_store(&r->unit, local_size_at(r, fixed + i), lw_offset(&r->unit, sizes, (int64_t)sizeof(uint64_t) * i), 1);
    values[count++] = lw_int(r->unit.i32, local_count);
    values[count++] = sizes;
    return call(r, "__enqueue_kernel_sized", 'i', values, count);
}

static LLVMValueRef build_range(struct lw_spv_reader *r)
{
    static const size_t places[] = {offsetof(struct lw_ndrange, global_size), offsetof(struct lw_ndrange, local_size),
                                    offsetof(struct lw_ndrange, offset)};
    const struct lw_spv_type *sizes = lw_spv_type_of(r, 0);
    bool is_array = sizes->opcode == SpvOpTypeArray;
    uint64_t dimensions = is_array ? sizes->count : 1;
    lw_spv_require(r, dimensions <= 3 && (is_array ? lw_spv_element(r, sizes) : sizes)->value == r->unit.i64,
                   "its sizes are not up to three integers of 64 bits");
    LLVMTypeRef type = lw_spv_stored(r, r->now.type);
    LLVMValueRef range = range_variable(r, type);
    lw_store(&r->unit, LLVMConstNull(type), range, 1);
    lw_store(&r->unit, lw_int(r->unit.i32, (int64_t)dimensions), range, 1);
    for (uint32_t i = 0; i < LW_COUNT(places); i++) {
        lw_spv_require(r, lw_spv_type_of(r, i)->value == sizes->value, "its sizes have different types");
        lw_spv_store(r, i, lw_offset(&r->unit, range, (int64_t)places[i]), 1, false);
    }
    return lw_load(&r->unit, type, range, 1);
}

const struct lw_spv_rule lw_spv_pipe_and_child_rules[] = {
    {SpvOpReadPipe, plain, 0, "ipgii __read_pipe_2"},
    {SpvOpWritePipe, plain, 0, "ipgii __write_pipe_2"},
    {SpvOpReservedReadPipe, plain, 0, "iphigii __read_pipe_4"},
    {SpvOpReservedWritePipe, plain, 0, "iphigii __write_pipe_4"},
    {SpvOpReserveReadPipePackets, plain, 0, "hpiii __reserve_read_pipe"},
    {SpvOpReserveWritePipePackets, plain, 0, "hpiii __reserve_write_pipe"},
    {SpvOpCommitReadPipe, plain, 0, "vphii __commit_read_pipe"},
    {SpvOpCommitWritePipe, plain, 0, "vphii __commit_write_pipe"},
    {SpvOpIsValidReserveId, plain, 0, "bh _Z19is_valid_reserve_id13ocl_reserveid"},
    {SpvOpGetNumPipePackets, plain, 0, "ipii __get_pipe_num_packets_ro"},
    {SpvOpGetMaxPipePackets, plain, 0, "ipii __get_pipe_max_packets_ro"},
    {SpvOpGroupReserveReadPipePackets, together, 0, "hpiii reserve_read_pipe"},
    {SpvOpGroupReserveWritePipePackets, together, 0, "hpiii reserve_write_pipe"},
    {SpvOpGroupCommitReadPipe, together, 0, "vphii commit_read_pipe"},
    {SpvOpGroupCommitWritePipe, together, 0, "vphii commit_write_pipe"},
    {SpvOpEnqueueKernel, enqueue},
    {SpvOpBuildNDRange, build_range},
    {SpvOpEnqueueMarker, plain, 0, "ihigg _Z14enqueue_marker9ocl_queuejPU3AS4K12ocl_clkeventPU3AS4S0_"},
    {SpvOpGetKernelNDrangeSubGroupCount, plain, 0, "irkg __get_kernel_sub_group_count_for_ndrange_impl"},
    {SpvOpGetKernelNDrangeMaxSubGroupSize, plain, 0, "irkg __get_kernel_max_sub_group_size_for_ndrange_impl"},
    {SpvOpGetKernelWorkGroupSize, plain, 0, "ikg __get_kernel_work_group_size_impl"},
    {SpvOpGetKernelPreferredWorkGroupSizeMultiple, plain, 0,
     "ikg __get_kernel_preferred_work_group_size_multiple_impl"},
    {SpvOpGetKernelLocalSizeForSubgroupCount, plain, 0, "iikg __get_kernel_local_size_for_sub_group_count"},
    {SpvOpGetKernelMaxNumSubgroups, plain, 0, "ikg __get_kernel_max_num_sub_groups"},
    {SpvOpGetDefaultQueue, plain, 0, "h _Z17get_default_queuev"},
    {SpvOpCreateUserEvent, plain, 0, "h _Z17create_user_eventv"},
    {SpvOpIsValidEvent, plain, 0, "bh _Z14is_valid_event12ocl_clkevent"},
    {SpvOpRetainEvent, plain, 0, "vh _Z12retain_event12ocl_clkevent"},
    {SpvOpReleaseEvent, plain, 0, "vh _Z13release_event12ocl_clkevent"},
    {SpvOpSetUserEventStatus, plain, 0, "vhi _Z21set_user_event_status12ocl_clkeventi"},
    {SpvOpCaptureEventProfilingInfo, plain, 0, "vhim _Z28capture_event_profiling_info12ocl_clkeventiPU3AS1v"},
    {0},
};
