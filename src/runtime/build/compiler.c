#include "runtime/build/compiler.h"

#include "abi/dependencies.h"
#include "abi/diagnostics/profile.h"
#include "abi/diagnostics/watcher.h"
#include "abi/frame.h"
#include "cpu/host.h"
#include "runtime/build/background.h"
#include "runtime/build/cache_entries.h"
#include "runtime/build/claim.h"
#include "runtime/build/helper_death.h"
#include "runtime/build/helper_pool.h"
#include "runtime/build/system_cache.h"
#include "support/files.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The helper enforces the time limit itself. This is how long it may take to say so. */
enum { GRACE_MS = 2000 };

static const char *const frame_faults[] = {
    [LW_FRAME_CLOSED] = "died without an answer",
    [LW_FRAME_LATE] = "did not answer within the time limit (LANEWISE_BUILD_SECONDS)",
    [LW_FRAME_FOREIGN] = "is of another version than the driver; restart the application, or reinstall Lanewise",
    [LW_FRAME_NO_MEMORY] = "cannot be reached: out of memory",
};

static void give_up(struct lw_response *response, const char *what, int error)
{
    lw_buffer_free(&response->storage);
    lw_buffer_printf(&response->storage, "error: the compiler %s %s%s%s\n", lw_helper_path(), what, error ? ": " : "",
                     error ? strerrordesc_np(error) : "");
    response->reply = (struct lw_reply){.status = LW_STATUS_FAULT, .log = lw_bytes_of(&response->storage)};
}

/* The directory matters only through the files that were read, which the reply lists, and in debug information. */
static bool make_key(struct lw_request request, struct lw_cache_key build, struct lw_cache_key *key)
{
    if (!request.options || !strstr(request.options, "-g"))
        request.directory = NULL;
    request.seconds = request.megabytes = 0;
    struct lw_buffer all = {0};
    lw_put_text(&all, LW_VERSION);
    lw_buffer_append(&all, &build, sizeof build);
    lw_request_encode(&request, &all);
    *key = lw_cache_key_of(lw_bytes_of(&all));
    bool made = !all.failed;
    lw_buffer_free(&all);
    return made;
}

typedef bool cache_reader(struct lw_cache_key key, struct lw_buffer *file, struct lw_bytes *value);

static bool recall(cache_reader *read_entry, struct lw_cache_key key, struct lw_response *response)
{
    struct lw_bytes message;
    lw_buffer_free(&response->storage);
    response->cached = read_entry(key, &response->storage, &message) && lw_reply_decode(message, &response->reply) &&
                       lw_dependencies_hold(response->reply.dependencies);
    return response->cached;
}

static enum lw_frame_result exchange(struct lw_helper *helper, const struct lw_request *request,
                                     struct lw_response *response)
{
    int timeout_ms = (int)request->seconds * 1000 + GRACE_MS;
    struct lw_buffer message = {0};
    lw_request_encode(request, &message);
    enum lw_frame_result result = lw_frame_send(helper->socket, &message, timeout_ms);
    lw_buffer_free(&message);
    lw_buffer_free(&response->storage);
    if (result == LW_FRAME_OK && lw_may_give_way())
        lw_helper_give_way(helper);
    if (result == LW_FRAME_OK)
        result = lw_frame_receive(helper->socket, &response->storage, timeout_ms);
    if (result == LW_FRAME_OK && !lw_reply_decode(lw_bytes_of(&response->storage), &response->reply))
        result = LW_FRAME_FOREIGN;
    return result;
}

/* A helper may leave for being idle just as the request comes, so a closed socket gets a second try. */
static void converse(struct lw_helper *helper, const struct lw_request *request, struct lw_response *response)
{
    enum lw_frame_result result = LW_FRAME_CLOSED;
    int error = 0, status = -1, complaints = -1;
    for (int attempt = 0; attempt < 2 && result == LW_FRAME_CLOSED; attempt++) {
        complaints = attempt ? memfd_create("lanewise-complaints", MFD_CLOEXEC) : -1;
        error = helper->process ? 0 : lw_helper_start(helper, complaints);
        if (error)
            break;
        result = exchange(helper, request, response);
        if (result != LW_FRAME_OK)
            status = lw_helper_kill(helper);
    }
    struct lw_buffer death = {0};
    if (!error && result == LW_FRAME_CLOSED)
        lw_describe_death(status, complaints, &death);
    if (error || result != LW_FRAME_OK)
        give_up(response, error ? "cannot be started" : death.size ? death.data : frame_faults[result], error);
    lw_buffer_free(&death);
    if (complaints >= 0)
        close(complaints);
}

/* Under such a limit the compiler fails in all kinds of ways, none of which names it. */
static void mention_limits(struct lw_response *response)
{
    struct lw_buffer log = {0};
    lw_buffer_append(&log, response->reply.log.data, response->reply.log.size);
    if (lw_describe_memory_limits(&log) && !log.failed) {
        lw_buffer_free(&response->storage);
        response->storage = log;
        response->reply = (struct lw_reply){.status = LW_STATUS_FAULT, .log = lw_bytes_of(&log)};
    } else {
        lw_buffer_free(&log);
    }
}

static bool is_build(const struct lw_helper *helper, struct lw_cache_key build)
{
    return memcmp(&helper->build, &build, sizeof build) == 0;
}

/* A helper takes as long to start as a small kernel to compile. The kernels of a new program will want two, and a core
 * is idle while the first one starts. */
static bool is_spare_wanted(const struct lw_request *request)
{
    return request->kind != LW_REQUEST_GENERATE && lw_settings()->background && lw_host()->cores > 1;
}

/* Returns whether the reply is a success of that very build, which an upgrade replaces if its file is not held. */
static bool ask_helper(struct lw_cache_key build, const struct lw_request *request, struct lw_response *response)
{
    struct lw_helper *helper = lw_helpers_take();
    if (!is_build(helper, build) || !lw_helper_is_waiting(helper))
        lw_helper_stop(helper);
    if (!helper->process && is_spare_wanted(request))
        lw_helpers_start_spare();
    converse(helper, request, response);
    if (response->reply.status == LW_STATUS_FAULT)
        mention_limits(response);
    bool worth_keeping = response->reply.status == LW_STATUS_OK && is_build(helper, build);
    lw_helpers_return(helper);
    return worth_keeping;
}

static bool find_keys(const struct lw_request *request, struct lw_cache_key *build, struct lw_cache_key *key,
                      struct lw_response *response)
{
    int error = lw_helper_identify(build);
    if (!error && make_key(*request, *build, key))
        return true;
    give_up(response, error ? "cannot be started" : frame_faults[LW_FRAME_NO_MEMORY], error);
    return false;
}

static void leave_request(const struct lw_request *request, struct lw_cache_key key)
{
    const char *directory = lw_is_in_background() ? NULL : secure_getenv(LW_REQUESTS_VARIABLE);
    char path[PATH_MAX];
    if (!directory || !*directory || lw_entry_path(path, directory, key, ""))
        return;
    struct lw_buffer message = {0};
    lw_request_encode(request, &message);
    if (!message.failed && lw_may_write(message.size))
        lw_replace_file(path, message.data, message.size, S_IRUSR);
    lw_buffer_free(&message);
}

static bool recall_any(struct lw_cache_key key, struct lw_response *response)
{
    return recall(lw_cache_read, key, response) || recall(lw_system_cache_read, key, response);
}

/* A request that leaves the tier open has the keys of both, of which the reply's tier gets it. */
static void answer(const struct lw_request *request, bool may_compile, struct lw_response *response)
{
    struct lw_request named = *request;
    struct lw_cache_key build, key, quick_key;
    uint32_t flags = request->specialization.flags;
    named.specialization.flags = lw_tuned_flags(flags);
    if (!find_keys(&named, &build, &key, response))
        return;
    leave_request(&named, key);
    if (recall_any(key, response))
        return;
    named.specialization.flags = lw_quick_flags(flags);
    bool is_open = flags & LW_CODE_MAY_BE_QUICK;
    if (is_open && (!find_keys(&named, &build, &quick_key, response) || recall_any(quick_key, response)))
        return;
    response->reply = (struct lw_reply){.status = LW_STATUS_FAULT};
    if (!may_compile)
        return;
    struct lw_claim claim;
    bool has_waited = lw_claim(&claim, is_open ? quick_key : key);
    if (!(has_waited && (recall_any(key, response) || (is_open && recall_any(quick_key, response)))) &&
        ask_helper(build, request, response))
        lw_cache_write(is_open && response->reply.product == LW_PRODUCT_QUICK_CODE ? quick_key : key,
                       lw_bytes_of(&response->storage));
    lw_unclaim(&claim);
}

static void fill_in(struct lw_request *request, char directory[PATH_MAX])
{
    const struct lw_settings *settings = lw_settings();
    request->directory = getcwd(directory, PATH_MAX);
    request->seconds = settings->build_seconds ? settings->build_seconds : LW_DEFAULT_BUILD_SECONDS;
    request->megabytes = LW_MIN(LW_DIVIDE_UP(settings->build_memory, 1 << 20), UINT32_MAX);
    request->specialization.disabled |= settings->disable;
    if (lw_watch_needs_lines())
        request->flags |= LW_REQUEST_LINES;
    lw_keep_environment();
    const char *plan = lw_helper_variable("LANEWISE_PLAN");
    if (plan && request->kind == LW_REQUEST_GENERATE)
        request->specialization.candidate = lw_candidate_named(plan);
}

static struct lw_response ask(struct lw_request request, bool may_compile)
{
    char directory[PATH_MAX];
    fill_in(&request, directory);
    struct lw_response response = {0};
    uint64_t start = lw_profile_time();
    answer(&request, may_compile, &response);
    enum lw_account account = lw_is_in_background() ? LW_TUNING : LW_COMPILING;
    if (may_compile || response.cached)
        lw_profile_add(request.kind == LW_REQUEST_GENERATE ? account : LW_BUILDING, start, response.cached);
    return response;
}

struct lw_response lw_ask_compiler(struct lw_request request)
{
    return ask(request, true);
}

struct lw_response lw_ask_caches(struct lw_request request)
{
    return ask(request, false);
}

void lw_copy_answer(struct lw_request request, uint32_t flags)
{
    char directory[PATH_MAX];
    fill_in(&request, directory);
    struct lw_response response = {0};
    struct lw_cache_key build, from, to;
    struct lw_bytes message;
    bool is_known = find_keys(&request, &build, &from, &response);
    request.specialization.flags = flags;
    if (is_known && make_key(request, build, &to) && lw_cache_read(from, &response.storage, &message))
        lw_cache_write(to, message);
    lw_buffer_free(&response.storage);
}

int lw_compile_for_system(const struct lw_request *request, struct lw_response *response)
{
    struct lw_cache_key build, key;
    bool is_new = find_keys(request, &build, &key, response) && !recall(lw_system_cache_read, key, response) &&
                  ask_helper(build, request, response);
    return is_new ? lw_system_cache_write(key, lw_bytes_of(&response->storage)) : 0;
}
