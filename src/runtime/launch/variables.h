/* A program's variables in the global address space. */
#pragma once

#include "runtime/build/module.h"
#include "runtime/objects/device.h"

/* Makes and initializes module->variables, if it needs any and has none yet. Reports as lw_routine_code does. */
bool lw_prepare_variables(struct lw_module *module, cl_device_id device, struct lw_buffer *log);
