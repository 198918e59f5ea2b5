/* The topology of the CPUs that this process may use, as reports show it. */
#pragma once

#include <json.h>

/* Has the counts sockets, nodes, level3_caches, level2_caches, cores, efficient_cores and threads, and may have a
 * problem. A cache that the machine lacks, or that is not known, counts 0. */
json_object *lw_describe_topology(void);
/* Prints that as one line, after the label. */
void lw_print_topology(const char *label, json_object *topology);
