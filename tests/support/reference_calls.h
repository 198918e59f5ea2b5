/* What a kernel may call under reference_run. It is both C and OpenCL C. */
#pragma once

#define REFERENCE_CALL __attribute__((visibility("default")))

enum reference_query {
    QUERY_GLOBAL_ID,
    QUERY_GLOBAL_SIZE,
    QUERY_GLOBAL_OFFSET,
    QUERY_LOCAL_ID,
    QUERY_LOCAL_SIZE,
    QUERY_ENQUEUED_LOCAL_SIZE,
    QUERY_GROUP_ID,
};

enum reference_team { TEAM_SUB_GROUP, TEAM_WORK_GROUP };
enum reference_operation { FOLD_ADD, FOLD_MIN, FOLD_MAX };

REFERENCE_CALL unsigned long reference_query(enum reference_query query, unsigned dimension);
/* The work-item's place in its team, and the team's size. */
REFERENCE_CALL unsigned reference_rank(enum reference_team team);
REFERENCE_CALL unsigned reference_team_size(enum reference_team team);
REFERENCE_CALL unsigned reference_sub_group_id(void);
REFERENCE_CALL unsigned reference_sub_group_count(void);
/* Lets the group's other work-items run, as far as their next meeting. */
REFERENCE_CALL void reference_poll(void);
/* Waits for all of the team that have not returned. */
REFERENCE_CALL void reference_meet(enum reference_team team);
/* Combines `identity` with the values that the ranks [first, end) pass. */
REFERENCE_CALL long reference_fold(enum reference_team team, enum reference_operation operation, long identity,
                                   long value, unsigned first, unsigned end);
