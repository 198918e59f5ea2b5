/* Makes a constant of a private array that is filled with constants and then only read. Else every work-item would
 * fill its own copy.
 *
 *     int table[] = {3, 1, 4, 1, 5};
 * becomes
 *     static const int table[] = {3, 1, 4, 1, 5};
 *
 * It follows the address through all that is computed from it, also into the functions that stay calls, and gives up
 * if it is stored or becomes a number. So no other pointer leads there, and all writes are in sight. They must stand
 * in one block, before all reads. Only the fill of initialize-variables may come earlier. */
#include "compiler/analysis/address.h"
#include "compiler/ir/module.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

enum { LARGEST_TABLE = 1 << 20 }; /* bytes */

struct table {
    struct lw_unit *unit;
    LLVMValueRef variable;
    uint64_t size;
    struct lw_map seen;
    struct lw_list reads, writes, lifetimes; /* in the variable's own function */
    bool is_compared;
};

/* The constant offset in the variable, or a negative number. */
static int64_t place_of(const struct table *table, LLVMValueRef pointer)
{
    struct lw_address address = lw_address_at(table->unit, pointer);
    return address.base == table->variable ? address.offset : -1;
}

static bool follow(struct table *table, LLVMValueRef pointer, bool is_home);

static bool note_use(struct table *table, LLVMValueRef user, unsigned operand, bool is_home)
{
    struct lw_pool *pool = table->unit->pool;
    LLVMOpcode opcode = lw_opcode(user);
    LLVMValueRef callee = lw_defined_callee(user);
    table->is_compared |= opcode == LLVMICmp;
    if (opcode == LLVMGetElementPtr || opcode == LLVMPHI || opcode == LLVMSelect || opcode == LLVMFreeze ||
        opcode == LLVMAddrSpaceCast)
        return follow(table, user, is_home);
    if (lw_is_intrinsic(user, "llvm.lifetime")) {
        lw_list_add(pool, &table->lifetimes, user);
        return LLVMGetOperand(user, operand) == table->variable;
    }
    if ((opcode == LLVMStore && operand == 1) || (LLVMIsAMemIntrinsic(user) && operand == 0)) {
        lw_list_add(pool, &table->writes, user);
        return place_of(table, LLVMGetOperand(user, operand)) >= 0;
    }
    if (is_home)
        lw_list_add(pool, &table->reads, user);
    if (callee)
        return operand < LLVMCountParams(callee) && follow(table, LLVMGetParam(callee, operand), false);
    return opcode == LLVMLoad || opcode == LLVMICmp || LLVMIsAMemIntrinsic(user);
}

static bool follow(struct table *table, LLVMValueRef pointer, bool is_home)
{
    if (!lw_map_mark(table->unit->pool, &table->seen, pointer))
        return true;
    lw_each_use(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        unsigned operand = 0;
        while (LLVMGetOperandUse(user, operand) != use)
            operand++;
        if (!note_use(table, user, operand, is_home))
            return false;
    }
    return true;
}

static bool is_blank(struct lw_unit *unit, LLVMValueRef write)
{
    LLVMValueRef byte = LLVMGetOperand(write, 1);
    return LLVMIsAMemSetInst(write) && (LLVMIsNull(byte) || lw_primitive_of(unit, byte) == LW_UNSET);
}

/* The constant that a copy comes from, and where in it. */
static LLVMValueRef source_of(struct lw_unit *unit, LLVMValueRef copy, int64_t length, uint64_t *offset)
{
    struct lw_address from = lw_address_at(unit, LLVMGetOperand(copy, 1));
    if (!LLVMIsAGlobalVariable(from.base) || !LLVMIsGlobalConstant(from.base) || from.offset < 0 ||
        (uint64_t)(from.offset + length) > lw_size_of(unit, LLVMGlobalGetValueType(from.base)))
        return NULL;
    *offset = (uint64_t)from.offset;
    return LLVMGetInitializer(from.base);
}

/* Makes the write in `bytes`, or returns false if what it writes is not known. */
static bool apply(const struct table *table, LLVMValueRef write, char *bytes)
{
    struct lw_unit *unit = table->unit;
    bool is_store = LLVMIsAStoreInst(write);
    int64_t at = place_of(table, LLVMGetOperand(write, is_store)), byte = 0;
    int64_t length = is_store ? (int64_t)lw_size_of(unit, lw_access_type(write)) : 0;
    if ((!is_store && !lw_constant(LLVMGetOperand(write, 2), &length)) || at < 0 || length < 0 ||
        (uint64_t)at + (uint64_t)length > table->size)
        return false;
    if (LLVMIsAMemSetInst(write)) {
        bool is_known = is_blank(unit, write) || lw_constant(LLVMGetOperand(write, 1), &byte);
        memset(bytes + at, (int)byte, (size_t)length);
        return is_known;
    }
    uint64_t offset = 0;
    LLVMValueRef constant =
        is_store ? LLVMIsAConstant(LLVMGetOperand(write, 0)) : source_of(unit, write, length, &offset);
    return constant && lw_read_constant(unit->layout, constant, offset, (uint64_t)length, bytes + at);
}

/* The bytes that all reads see, or NULL. */
static char *contents_of(const struct table *table, const struct lw_graph *graph)
{
    struct lw_unit *unit = table->unit;
    const struct lw_block *home = NULL;
    struct lw_map is_write = {0};
    lw_each(LLVMValueRef, write, &table->writes) {
        lw_map_mark(unit->pool, &is_write, write);
        home = is_blank(unit, write) ? home : lw_block_of(graph, write);
    }
    lw_each(LLVMValueRef, write, &table->writes)
        if (!home || (lw_block_of(graph, write) != home &&
                      !(is_blank(unit, write) && lw_dominates(lw_block_of(graph, write), home))))
            return NULL;
    if (!home)
        return NULL;
    char *bytes = LW_NEW(unit->pool, char, table->size);
    LLVMValueRef last = NULL;
    lw_each_instruction(write, home->ref)
        if (lw_map_get(&is_write, write) && !apply(table, last = write, bytes))
            return NULL;
    lw_each(LLVMValueRef, read, &table->reads)
        if (lw_block_of(graph, read) == home ? !lw_comes_before(last, read)
                                             : !lw_dominates(home, lw_block_of(graph, read)))
            return NULL;
    return bytes;
}

static bool writes_constants(const struct table *table)
{
    lw_each(LLVMValueRef, write, &table->writes)
        if (LLVMIsAStoreInst(write) && !LLVMIsAConstant(LLVMGetOperand(write, 0)))
            return false;
    return table->writes.count && table->size <= LARGEST_TABLE;
}

/* The copies that inlining has made of one table share a constant, unless their addresses are compared. */
static void share(const struct table *table, const char *bytes, struct lw_map *made)
{
    struct lw_unit *unit = table->unit;
    LLVMValueRef contents = LLVMConstStringInContext2(unit->context, bytes, table->size, true);
    LLVMValueRef constant = table->is_compared ? NULL : lw_map_get(made, contents);
    if (!constant) {
        constant = LLVMAddGlobal(unit->module, LLVMTypeOf(contents), "table");
        LLVMSetInitializer(constant, contents);
        LLVMSetGlobalConstant(constant, true);
        LLVMSetLinkage(constant, LLVMPrivateLinkage);
        lw_map_set(unit->pool, made, contents, table->is_compared ? NULL : constant);
    }
    LLVMSetAlignment(constant, LW_MAX(LLVMGetAlignment(constant), LLVMGetAlignment(table->variable)));
    lw_each(LLVMValueRef, write, &table->writes)
        LLVMInstructionEraseFromParent(write);
    lw_each(LLVMValueRef, lifetime, &table->lifetimes)
        LLVMInstructionEraseFromParent(lifetime);
    lw_replace(table->variable, constant);
}

static void share_in(struct lw_unit *unit, LLVMValueRef function, struct lw_map *made)
{
    struct lw_list variables = lw_variables_of(unit, function);
    const struct lw_graph *graph = NULL;
    lw_each(LLVMValueRef, variable, &variables) {
        struct table table = {.unit = unit, .variable = variable, .size = lw_variable_size(unit, variable)};
        if (!follow(&table, variable, true) || !writes_constants(&table))
            continue;
        if (!graph) {
            graph = lw_normalized_graph(unit, function);
            table = (struct table){.unit = unit, .variable = variable, .size = table.size};
            if (!follow(&table, variable, true))
                continue;
        }
        const char *bytes = contents_of(&table, graph);
        if (bytes && lw_apply(unit, LW_OPT_SHARE_TABLES))
            share(&table, bytes, made);
    }
}

void lw_share_tables(struct lw_unit *unit)
{
    struct lw_map made = {0};
    struct lw_list functions = lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions)
        if (!(unit->flags & (LW_CODE_PLAIN | LW_CODE_CHECKED)))
            share_in(unit, function, &made);
}
