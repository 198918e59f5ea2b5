/* Arithmetic that every part needs. Arguments may be evaluated twice. */
#pragma once

#define LW_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define LW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define LW_MAX(a, b) ((a) > (b) ? (a) : (b))
#define LW_DIVIDE_UP(value, step) (((value) + (step) - 1) / (step))
#define LW_ROUND_UP(value, step) (LW_DIVIDE_UP(value, step) * (step))
#define LW_PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
