#include "compiler/result.h"

void lw_result_encode(const struct lw_result *result, struct lw_buffer *message)
{
    struct lw_reply reply = {
        .status = result->status,
        .product = result->product,
        .log = lw_bytes_of(&result->log),
        .output = lw_bytes_of(&result->output),
        .explanation = lw_bytes_of(&result->explanation),
        .info = lw_bytes_of(&result->info),
        .dependencies = lw_bytes_of(&result->dependencies),
    };
    message->failed |= result->log.failed || result->output.failed || result->explanation.failed ||
                       result->info.failed || result->dependencies.failed;
    lw_reply_encode(&reply, message);
}

void lw_result_free(struct lw_result *result)
{
    lw_buffer_free(&result->log);
    lw_buffer_free(&result->output);
    lw_buffer_free(&result->explanation);
    lw_buffer_free(&result->info);
    lw_buffer_free(&result->dependencies);
}

bool lw_reject(struct lw_buffer *log, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    lw_buffer_printf(log, "error: ");
    lw_buffer_vprintf(log, format, values);
    lw_buffer_printf(log, "\n");
    va_end(values);
    return false;
}
