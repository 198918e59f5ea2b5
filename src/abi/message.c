#include "abi/message.h"

#include "cpu/variant.h"

#include <stdlib.h>

void lw_request_encode(const struct lw_request *request, struct lw_buffer *message)
{
    lw_put_u32(message, request->kind);
    lw_put_u32(message, request->flags);
    lw_put_u32(message, request->seconds);
    lw_put_u32(message, request->megabytes);
    lw_put_text(message, request->options);
    lw_put_text(message, request->directory);
    lw_put_u32(message, request->input_count);
    for (uint32_t i = 0; i < request->input_count; i++) {
        lw_put_text(message, request->inputs[i].name);
        lw_put_bytes(message, request->inputs[i].contents);
    }
    lw_put_u32(message, request->constant_count);
    for (uint32_t i = 0; i < request->constant_count; i++) {
        lw_put_u32(message, request->constants[i].id);
        lw_put_u64(message, request->constants[i].value);
    }
    lw_put_text(message, request->kernel);
    lw_put_u32(message, request->product);
    lw_buffer_append(message, &request->specialization, lw_specialization_size(&request->specialization));
}

bool lw_request_decode(struct lw_bytes message, struct lw_request *request)
{
    struct lw_reader reader = {.rest = message};
    request->kind = lw_get_below(&reader, LW_REQUEST_KINDS);
    request->flags = lw_get_u32(&reader);
    request->seconds = lw_get_u32(&reader);
    request->megabytes = lw_get_u32(&reader);
    request->options = lw_get_text(&reader);
    request->directory = lw_get_text(&reader);
    request->inputs = lw_get_array(&reader, &request->input_count, sizeof *request->inputs);
    for (uint32_t i = 0; i < request->input_count; i++) {
        request->inputs[i].name = lw_get_text(&reader);
        request->inputs[i].contents = lw_get_bytes(&reader);
    }
    request->constants = lw_get_array(&reader, &request->constant_count, sizeof *request->constants);
    for (uint32_t i = 0; i < request->constant_count; i++) {
        request->constants[i].id = lw_get_u32(&reader);
        request->constants[i].value = lw_get_u64(&reader);
    }
    request->kernel = lw_get_text(&reader);
    request->product = lw_get_below(&reader, LW_PRODUCTS);
    struct lw_specialization *known = &request->specialization;
    *known = (struct lw_specialization){0};
    lw_get_raw(&reader, known, lw_specialization_size(known));
    if (known->fact_count > LW_MAX_FACTS)
        return false;
    lw_get_raw(&reader, known->facts, known->fact_count * sizeof *known->facts);
    return lw_read_whole(&reader) && request->input_count && known->variant < LW_VARIANT_COUNT;
}

void lw_request_free(struct lw_request *request)
{
    free(request->inputs);
    free(request->constants);
    *request = (struct lw_request){0};
}

void lw_reply_encode(const struct lw_reply *reply, struct lw_buffer *message)
{
    lw_put_u32(message, reply->status);
    lw_put_u32(message, reply->product);
    lw_put_bytes(message, reply->log);
    lw_put_bytes(message, reply->output);
    lw_put_bytes(message, reply->explanation);
    lw_put_bytes(message, reply->info);
    lw_put_bytes(message, reply->dependencies);
}

bool lw_reply_decode(struct lw_bytes message, struct lw_reply *reply)
{
    struct lw_reader reader = {.rest = message};
    reply->status = lw_get_below(&reader, LW_STATUSES);
    reply->product = lw_get_below(&reader, LW_PRODUCTS);
    reply->log = lw_get_bytes(&reader);
    reply->output = lw_get_bytes(&reader);
    reply->explanation = lw_get_bytes(&reader);
    reply->info = lw_get_bytes(&reader);
    reply->dependencies = lw_get_bytes(&reader);
    return lw_read_whole(&reader);
}
