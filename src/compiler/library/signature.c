/* The part of the Itanium C++ ABI's name mangling that OpenCL's built-in functions use. */
#include "compiler/library/signature.h"

#include "support/macros.h"

#include <ctype.h>
#include <string.h>

struct reader {
    const char *at;
    /* Clang and Khronos's translator number substitutions differently, but in a built-in's name they always stand
     * for the latest vector, atomic or named type. */
    struct lw_parameter latest;
};

static const struct {
    const char *code;
    enum lw_type_kind kind;
    unsigned bytes;
} scalars[] = {
    {"v", LW_TYPE_VOID, 0},     {"b", LW_TYPE_UNSIGNED, 1}, {"c", LW_TYPE_SIGNED, 1},   {"a", LW_TYPE_SIGNED, 1},
    {"h", LW_TYPE_UNSIGNED, 1}, {"s", LW_TYPE_SIGNED, 2},   {"t", LW_TYPE_UNSIGNED, 2}, {"i", LW_TYPE_SIGNED, 4},
    {"j", LW_TYPE_UNSIGNED, 4}, {"l", LW_TYPE_SIGNED, 8},   {"m", LW_TYPE_UNSIGNED, 8}, {"Dh", LW_TYPE_FLOAT, 2},
    {"f", LW_TYPE_FLOAT, 4},    {"d", LW_TYPE_FLOAT, 8},
};

static bool skip(struct reader *reader, const char *text)
{
    size_t size = strlen(text);
    if (strncmp(reader->at, text, size) != 0)
        return false;
    reader->at += size;
    return true;
}

static unsigned read_number(struct reader *reader)
{
    unsigned number = 0;
    while (isdigit((unsigned char)*reader->at) && number < LW_NAME_SIZE)
        number = number * 10 + (unsigned)(*reader->at++ - '0');
    return number;
}

static bool read_name(struct reader *reader, const char **name, size_t *size)
{
    *size = read_number(reader);
    *name = reader->at;
    if (*size == 0 || *size >= LW_NAME_SIZE || strnlen(*name, *size) < *size)
        return false;
    reader->at += *size;
    return true;
}

static bool read_scalar(struct reader *reader, struct lw_parameter *type)
{
    for (size_t i = 0; i < LW_COUNT(scalars); i++) {
        if (skip(reader, scalars[i].code)) {
            *type = (struct lw_parameter){.kind = scalars[i].kind, .bytes = scalars[i].bytes, .lanes = 1};
            return true;
        }
    }
    return false;
}

static bool read_vector(struct reader *reader, struct lw_parameter *type)
{
    unsigned lanes = read_number(reader);
    if (lanes < 2 || lanes > 16 || !skip(reader, "_") || !read_scalar(reader, type))
        return false;
    type->lanes = lanes;
    return true;
}

static bool read_named_type(struct reader *reader, struct lw_parameter *type)
{
    const char *tag = NULL;
    size_t size = 0;
    if (!read_name(reader, &tag, &size))
        return false;
    if (strncmp(tag, "memory_", strlen("memory_")) == 0) {
        *type = (struct lw_parameter){.kind = LW_TYPE_SIGNED, .bytes = 4, .lanes = 1};
        return true;
    }
    static const char *const accesses[] = {"_ro", "_wo", "_rw"};
    for (size_t i = 0; i < LW_COUNT(accesses); i++)
        if (size > 3 && memcmp(tag + size - 3, accesses[i], 3) == 0)
            size -= 3;
    *type = (struct lw_parameter){.kind = LW_TYPE_OPAQUE, .lanes = 1, .pointer = true, .tag = tag, .tag_size = size};
    return true;
}

static bool read_unqualified(struct reader *reader, struct lw_parameter *type)
{
    if (skip(reader, "S")) {
        read_number(reader);
        *type = reader->latest;
        return skip(reader, "_") && type->lanes > 0;
    }
    bool named = isdigit((unsigned char)*reader->at);
    if (!named && !skip(reader, "Dv"))
        return read_scalar(reader, type);
    if (!(named ? read_named_type(reader, type) : read_vector(reader, type)))
        return false;
    reader->latest = *type;
    return true;
}

static bool read_parameter(struct reader *reader, struct lw_parameter *type)
{
    if (!skip(reader, "P"))
        return read_unqualified(reader, type);
    unsigned space = 0;
    if (skip(reader, "U3AS") && isdigit((unsigned char)*reader->at))
        space = (unsigned)(*reader->at++ - '0');
    while (skip(reader, "r") || skip(reader, "V") || skip(reader, "K")) {
    }
    bool is_atomic = skip(reader, "U7_Atomic");
    if (!read_unqualified(reader, type))
        return false;
    if (is_atomic)
        reader->latest = *type;
    type->pointer = true;
    type->space = space;
    return true;
}

static bool at_end(const struct reader *reader)
{
    return *reader->at == '\0' || *reader->at == '\n';
}

bool lw_read_signature(const char *symbol, struct lw_signature *signature)
{
    struct reader reader = {.at = symbol};
    const char *name = NULL;
    size_t size = 0;
    if (!skip(&reader, "_Z") || !read_name(&reader, &name, &size))
        return false;
    memcpy(signature->name, name, size);
    signature->name[size] = '\0';
    signature->count = 0;
    if (skip(&reader, "v"))
        return at_end(&reader);
    do {
        if (signature->count == LW_MAX_PARAMETERS || !read_parameter(&reader, &signature->parameters[signature->count]))
            return false;
        signature->count++;
    } while (!at_end(&reader));
    return true;
}
