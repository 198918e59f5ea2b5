/* Replays launches one after another, and keeps their programs. */
#pragma once

#include "tool/diagnostics/replay/capture.h"
#include "tool/diagnostics/replay/device.h"

#include <json.h>

struct lw_session {
    const char *directory;
    struct lw_replay_device device;
    unsigned long repeats;
    double tolerance;
    struct lw_built_program *programs; /* owned; a list */
};

/* Fills in the outcome. False, after a message, if the capture is damaged. */
bool lw_replay_launch(struct lw_session *session, const struct lw_launch_file *file, json_object *outcome);
void lw_session_free(struct lw_session *session);
