/* The driver is registered only after it has passed the self-test on this CPU. */
#pragma once

#include <stdbool.h>

/* The options of `lanewise register`. */
struct lw_registration_request {
    const char *root; /* NULL for this system */
    bool refresh, retest, dry_run;
};

/* Tests the driver, writes the record and publishes the .icd file. Prints how that went. */
bool lw_test_and_register(const struct lw_registration_request *request);
