/* The findings of `lanewise check` in words. */
#pragma once

#include <json.h>
#include <stdio.h>

void lw_print_fault(FILE *out, json_object *fault);
