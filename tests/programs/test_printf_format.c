/* The formatter alone, against the C library and against texts worked out from the specification. */
#include "runtime/launch/printf.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

/* NULL means that the format is refused. */
static void expect(const char *expected, const char *format, const void *value, size_t size)
{
    struct lw_buffer out = {0};
    bool formatted = lw_format_values(&out, format, (uint8_t[]){size, 0}, value);
    assert_int_equal(formatted, expected != NULL);
    if (expected)
        assert_string_equal(lw_buffer_text(&out), expected);
    lw_buffer_free(&out);
}

#define EXPECT(expected, format, type, ...) \
    expect(expected, format, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

static void random_conversion(struct lw_random *random, char format[32], const char *letters)
{
    struct lw_buffer text = {0};
    for (const char *flag = "-+ #0"; *flag; flag++)
        if (lw_random_below(random, 3) == 0)
            lw_buffer_append(&text, flag, 1);
    if (lw_random_below(random, 2))
        lw_buffer_printf(&text, "%d", 1 + (int)lw_random_below(random, 30));
    if (lw_random_below(random, 2))
        lw_buffer_printf(&text, ".%d", (int)lw_random_below(random, 20));
    snprintf(format, 32, "<%%%s%c>", lw_buffer_text(&text), letters[lw_random_below(random, strlen(letters))]);
    lw_buffer_free(&text);
}

static void scalars_print_as_in_c(void **state)
{
    (void)state;
    struct lw_random random = {1};
    char format[32], expected[512];
    for (int i = 0; i < 5000; i++) {
        int integer = (int)lw_random_bits(&random) >> lw_random_below(&random, 32);
        random_conversion(&random, format, "diouxX");
        snprintf(expected, sizeof expected, format, integer);
        EXPECT(expected, format, int, integer);

        double real;
        lw_random_fill(&random, &real, sizeof real);
        random_conversion(&random, format, "fFeEgGaA");
        snprintf(expected, sizeof expected, format, real);
        EXPECT(expected, format, double, real);
    }
}

static void length_modifiers_narrow_a_promoted_value(void **state)
{
    (void)state;
    EXPECT("-1", "%hhd", int, 255);
    EXPECT("ffff", "%hx", int, -1);
    EXPECT("-9223372036854775808", "%ld", int64_t, INT64_MIN);
}

static void vector_elements_are_joined_by_commas(void **state)
{
    (void)state;
    EXPECT("1.00,2.00,3.00,4.00", "%2.2v4hlf", float, 1, 2, 3, 4);
    EXPECT("0xfa,0xfb", "%#v2hhx", uint8_t, 0xfa, 0xfb);
    EXPECT("-1,2,-3", "%v3hd", int16_t, -1, 2, -3, 99);
    EXPECT("-1,2,-3", "%v3hd", int16_t, -1, 2, -3);
    EXPECT("1.5,-2.0", "%.1v2hf", uint16_t, 0x3e00, 0xc000);
    EXPECT("7,8", "%v2d", int, 7, 8);
}

static void strings_characters_and_pointers(void **state)
{
    (void)state;
    EXPECT("[  ab] 100%", "[%4.2s] 100%%", const char *, "abc");
    EXPECT("(null)", "%s", const char *, NULL);
    EXPECT("x  |", "%-3c|", int, 'x');
    EXPECT("0x1234", "%p", uint64_t, 0x1234);
}

static void wrong_formats_are_refused(void **state)
{
    (void)state;
    const char *formats[] = {"%",  "%n", "%d %d",         "%v5d",           "%v16d",
                             "%s", "%p", "%99999999999d", "%.99999999999f", "%1$d"};
    for (size_t i = 0; i < LW_COUNT(formats); i++)
        EXPECT(NULL, formats[i], int, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_print_as_in_c),
        cmocka_unit_test(length_modifiers_narrow_a_promoted_value),
        cmocka_unit_test(vector_elements_are_joined_by_commas),
        cmocka_unit_test(strings_characters_and_pointers),
        cmocka_unit_test(wrong_formats_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
