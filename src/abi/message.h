/* What the driver asks of lanewise-cc, and what it answers. No reply depends on an earlier request. */
#pragma once

#include "abi/specialization.h"
#include "abi/wire.h"

enum lw_request_kind {
    LW_REQUEST_COMPILE,   /* inputs: OpenCL C source, then named headers */
    LW_REQUEST_TRANSLATE, /* inputs: one SPIR-V module */
    LW_REQUEST_LINK,      /* inputs: the bitcode of objects and libraries */
    LW_REQUEST_GENERATE,  /* inputs: the bitcode of one executable, and perhaps a profile */
    LW_REQUEST_KINDS,
};

enum lw_request_flag {
    LW_REQUEST_EXECUTABLE = 1 << 0, /* compile or translate, then link alone, as clBuildProgram does */
    LW_REQUEST_EXPLAIN = 1 << 1,    /* generate an explanation too */
    LW_REQUEST_LINES = 1 << 2,      /* compile with line tables and the names of variables, for diagnoses */
    LW_REQUEST_ADDRESSES = 1 << 5,  /* explain the shared object's addresses as well */
};

enum lw_product {
    LW_PRODUCT_OBJECT, /* this and the next two are portable bitcode */
    LW_PRODUCT_LIBRARY,
    LW_PRODUCT_EXECUTABLE,
    LW_PRODUCT_CODE,       /* a shared object that exports LW_CODE_SYMBOL */
    LW_PRODUCT_QUICK_CODE, /* the same, of the first tier; only in a reply */
    LW_PRODUCT_IR,         /* text */
    LW_PRODUCT_ASSEMBLY,
    LW_PRODUCTS,
};

enum { LW_DEFAULT_BUILD_SECONDS = 600, LW_DEFAULT_BUILD_MEGABYTES = 4096 };

struct lw_input {
    const char *name; /* may be NULL except for headers; messages then call the source "<source>" */
    struct lw_bytes contents;
};

/* The value of a SPIR-V specialization constant, in the low bytes. */
struct lw_constant {
    uint32_t id;
    uint64_t value;
};

/* A NULL text stands for the empty one. */
struct lw_request {
    enum lw_request_kind kind;
    uint32_t flags;              /* enum lw_request_flag */
    uint32_t seconds, megabytes; /* the limits, which the helper enforces; 0 for the defaults */
    const char *options;         /* as the application gave them */
    const char *directory;       /* the application's, for relative paths */
    struct lw_input *inputs;
    struct lw_constant *constants;
    uint32_t input_count, constant_count;
    /* For LW_REQUEST_GENERATE. */
    const char *kernel;
    enum lw_product product;
    struct lw_specialization specialization;
};

enum lw_status {
    LW_STATUS_OK,
    LW_STATUS_BAD_OPTIONS,
    LW_STATUS_REJECTED, /* the input is wrong or past a limit */
    LW_STATUS_FAULT,    /* the compiler crashed, or ran out of time or memory; simpler code may succeed */
    LW_STATUSES,
};

struct lw_reply {
    enum lw_status status;
    enum lw_product product;
    struct lw_bytes log, output, explanation;
    struct lw_bytes info;         /* with bitcode: for lw_program_info_decode; only an executable's is complete */
    struct lw_bytes dependencies; /* for lw_dependencies_hold */
};

void lw_request_encode(const struct lw_request *request, struct lw_buffer *message);
void lw_reply_encode(const struct lw_reply *reply, struct lw_buffer *message);

/* These return false for a damaged message. What they fill in points into `message`, with a NUL after each part. */
bool lw_request_decode(struct lw_bytes message, struct lw_request *request);
bool lw_reply_decode(struct lw_bytes message, struct lw_reply *reply);
/* For a request that was decoded, with success or not. */
void lw_request_free(struct lw_request *request);
