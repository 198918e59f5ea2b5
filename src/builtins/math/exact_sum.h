/* Sums of doubles that lose nothing, for emulating fma. */
#pragma once

#include "builtins/builtin.h"

/* x + y - sum, where sum is x + y rounded (Knuth). */
LW_HELPER double error_of_sum(double x, double y, double sum)
{
    double share = sum - x;
    return (x - (sum - share)) + (y - share);
}

/* x + y, or its odd neighbour if it is inexact. That can be rounded again, to fewer digits, without harm. */
LW_HELPER double add_to_odd(double x, double y)
{
    double sum = x + y, error = error_of_sum(x, y, sum);
    ulong toward_zero = as_ulong(sum) - ((as_ulong(sum) ^ as_ulong(error)) >> 63);
    return error == 0 ? sum : as_double(toward_zero | 1);
}
