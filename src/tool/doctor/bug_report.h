/* The file that `lanewise doctor --report` writes. */
#pragma once

#include <json.h>

/* Adds what the system is to `report`, takes the names of users and of the host out of it, and writes it. Returns 0 or
 * an errno value. */
int lw_write_bug_report(json_object *report, const char *path);
