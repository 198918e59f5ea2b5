#include "tool/base/machine.h"

#include "cpu/topology.h"
#include "tool/base/json_fields.h"
#include "tool/base/output.h"

#include <stdlib.h>

static const struct level {
    const char *key, *noun;
} levels[] = {[LW_SOCKET] = {"sockets", "socket"},
              [LW_NODE] = {"nodes", "memory node"},
              [LW_LEVEL_3] = {"level3_caches", "L3 cache"},
              [LW_LEVEL_2] = {"level2_caches", "L2 cache"},
              [LW_CORE] = {"cores", "core"},
              {"efficient_cores", "efficient core"},
              {"threads", "hardware thread"}};

json_object *lw_describe_topology(void)
{
    struct lw_core_set allowed = lw_allowed_cores();
    struct lw_topology *topology = lw_need(lw_find_topology(&allowed));
    const struct lw_logical_cpu *cpus = topology->cpus;
    unsigned counts[LW_COUNT(levels)] = {[LW_DOMAIN_COUNT + 1] = topology->count};
    for (enum lw_domain domain = 0; domain < LW_DOMAIN_COUNT; domain++)
        counts[domain] = cpus->domains[domain] ? lw_count_domains(cpus, topology->count, domain) : 0;
    for (unsigned i = 0; i < topology->count; i++)
        counts[LW_DOMAIN_COUNT] += cpus[i].is_efficient && (i == 0 || lw_count_domains(&cpus[i - 1], 2, LW_CORE) == 2);
    json_object *report = lw_json_object();
    for (size_t i = 0; i < LW_COUNT(levels); i++)
        lw_json_set_number(report, levels[i].key, counts[i]);
    if (topology->problem)
        lw_json_set_text(report, "problem", topology->problem);
    free(topology);
    return report;
}

void lw_print_topology(const char *label, json_object *topology)
{
    json_object *problem = json_object_object_get(topology, "problem");
    fputs(label, stdout);
    for (size_t i = 0, printed = 0; !problem && i < LW_COUNT(levels); i++) {
        long count = (long)lw_number_field(topology, levels[i].key);
        if (count)
            printf("%s%ld %s%s", printed++ ? ", " : "", count, levels[i].noun, count == 1 ? "" : "s");
    }
    if (problem)
        printf("unknown, since %s", json_object_get_string(problem));
    putchar('\n');
}
