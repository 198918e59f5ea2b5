/* Requests to the helper and its replies, and the SPIR-V that the driver looks into before it sends it. */
#include "abi/message.h"
#include "abi/spirv.h"
#include "fuzzers/fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct lw_bytes input = {(const char *)data, size};
    struct lw_buffer again = {0};
    struct lw_reply reply;
    if (lw_reply_decode(input, &reply)) {
        lw_reply_encode(&reply, &again);
        assert(is_round_trip(input, &again));
    }
    struct lw_request request = {0};
    if (lw_request_decode(input, &request)) {
        /* A text ends at its first NUL, so it may come out shorter. */
        lw_request_encode(&request, &again);
        assert(again.size <= size);
        lw_buffer_free(&again);
    }
    lw_request_free(&request);
    if (lw_check_spirv(input, (char[LW_SPIRV_FAULT_SIZE]){0}))
        lw_spirv_constant_size(input, 0);
    return 0;
}
