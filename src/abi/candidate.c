#include "abi/candidate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *lw_candidate_name(struct lw_candidate candidate, char name[LW_CANDIDATE_NAME_SIZE])
{
    static const char *const dimensions[] = {"", "", "-y", "-z"};
    char groups[8] = "";
    if (candidate.groups > 1)
        snprintf(groups, sizeof groups, "-g%u", candidate.groups);
    if (candidate.lanes == 1)
        return "1";
    snprintf(name, LW_CANDIDATE_NAME_SIZE, "%ux%ux%u%s%s%s%s%s%s%s", candidate.lanes, candidate.spans, candidate.rows,
             dimensions[candidate.dimension % 4], groups, candidate.keeps_loops ? "-k" : "",
             candidate.is_linear ? "-l" : "", candidate.keeps_vectors ? "-v" : "", candidate.is_blocked ? "-b" : "",
             candidate.is_uncoarsened ? "-u" : "");
    return name;
}

struct lw_candidate lw_candidate_named(const char *name)
{
    char *rest;
    struct lw_candidate candidate = {.lanes = (uint8_t)strtoul(name, &rest, 10)};
    if (*rest != 'x')
        return (struct lw_candidate){.lanes = strcmp(name, "1") == 0};
    candidate.spans = (uint8_t)strtoul(rest + 1, &rest, 10);
    candidate.rows = *rest == 'x' ? (uint8_t)strtoul(rest + 1, &rest, 10) : 0;
    candidate.dimension = strstr(rest, "-y") ? 2 : strstr(rest, "-z") ? 3 : 1;
    candidate.groups = strstr(rest, "-g") ? (uint8_t)strtoul(strstr(rest, "-g") + 2, NULL, 10) : 1;
    candidate.keeps_loops = strstr(rest, "-k") != NULL;
    candidate.is_linear = strstr(rest, "-l") != NULL;
    candidate.keeps_vectors = strstr(rest, "-v") != NULL;
    candidate.is_blocked = strstr(rest, "-b") != NULL;
    candidate.is_uncoarsened = strstr(rest, "-u") != NULL;
    return candidate;
}

bool lw_same_candidate(struct lw_candidate a, struct lw_candidate b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}
