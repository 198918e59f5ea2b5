/* Each conversion is parsed here and handed, one vector element at a time, to the C library. */
#include "runtime/launch/printf.h"

#include <CL/cl_half.h>
#include <fenv.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

/* %[flags][width][.precision][vN][length]letter */
struct conversion {
    char flags[6];
    int width, precision; /* a precision of -1 is absent */
    unsigned elements;    /* 1 for a scalar */
    unsigned length;      /* the bytes that the length modifier names, or 0 */
    char letter;
};

static const struct {
    const char *text;
    unsigned bytes;
} lengths[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8}, {"z", 8}, {"t", 8}};

/* Stops counting once the number is past every limit. */
static int parse_number(const char **at)
{
    int number = 0;
    for (; **at >= '0' && **at <= '9'; ++*at)
        if (number <= LW_MAX_PRINTF_FIELD)
            number = number * 10 + (**at - '0');
    return number;
}

static unsigned parse_length(const char **at)
{
    for (size_t i = 0; i < LW_COUNT(lengths); i++) {
        size_t size = strlen(lengths[i].text);
        if (strncmp(*at, lengths[i].text, size) == 0) {
            *at += size;
            return lengths[i].bytes;
        }
    }
    return 0;
}

static bool is_vector_size(unsigned elements)
{
    return elements == 2 || elements == 3 || elements == 4 || elements == 8 || elements == 16;
}

/* `at` follows the percent sign. Returns what follows the conversion, or NULL. */
static const char *parse_conversion(const char *at, struct conversion *conversion)
{
    *conversion = (struct conversion){.precision = -1, .elements = 1};
    for (; *at && strchr("-+ #0", *at); at++)
        if (!strchr(conversion->flags, *at))
            conversion->flags[strlen(conversion->flags)] = *at;
    conversion->width = parse_number(&at);
    if (*at == '.') {
        at++;
        conversion->precision = parse_number(&at);
    }
    if (*at == 'v') {
        at++;
        conversion->elements = (unsigned)parse_number(&at);
        if (!is_vector_size(conversion->elements))
            return NULL;
    }
    conversion->length = parse_length(&at);
    conversion->letter = *at;
    if (!*at || conversion->width > LW_MAX_PRINTF_FIELD || conversion->precision > LW_MAX_PRINTF_FIELD)
        return NULL;
    return at + 1;
}

/* The value's own size decides, since programs often leave out the length modifier. 0 if it cannot be this vector. */
static unsigned element_bytes(unsigned elements, unsigned value_bytes)
{
    for (unsigned bytes = 1; bytes <= 8; bytes *= 2)
        if (value_bytes == bytes * elements || (elements == 3 && value_bytes == bytes * 4))
            return bytes;
    return 0;
}

/* Khronos's function shifts the sign into that of an int, which is undefined. */
static double from_half(uint64_t bits)
{
    double magnitude = cl_half_to_float(bits & 0x7fff);
    return bits & 0x8000 ? -magnitude : magnitude;
}

static double to_double(uint64_t bits, unsigned bytes)
{
    union {
        uint64_t bits;
        float as_float;
        double as_double;
    } value = {bits};
    if (bytes == sizeof(cl_half))
        return from_half(bits);
    return bytes == sizeof(float) ? value.as_float : value.as_double;
}

static const char *to_pointer(uint64_t bits)
{
    const char *pointer;
    memcpy(&pointer, &bits, sizeof pointer);
    return pointer;
}

static bool format_element(struct lw_buffer *out, const struct conversion *conversion, uint64_t bits, unsigned bytes)
{
    char letter = conversion->letter, form[16];
    int width = conversion->width, precision = conversion->precision;
    bool integer = strchr("diouxX", letter), pointer = bytes == sizeof(void *) && conversion->elements == 1;
    unsigned spare_bits = 64 - 8 * (conversion->length ? LW_MIN(conversion->length, bytes) : bytes);
    snprintf(form, sizeof form, "%%%s*.*%s%c", conversion->flags, integer ? "ll" : "", letter);

    if (letter == 'd' || letter == 'i')
        lw_buffer_printf(out, form, width, precision, (long long)(bits << spare_bits) >> spare_bits);
    else if (integer)
        lw_buffer_printf(out, form, width, precision, (unsigned long long)(bits << spare_bits >> spare_bits));
    else if (strchr("fFeEgGaA", letter) && bytes >= sizeof(cl_half))
        lw_buffer_printf(out, form, width, precision, to_double(bits, bytes));
    else if (letter == 'c')
        lw_buffer_printf(out, form, width, -1, (int)(unsigned char)bits);
    else if (letter == 's' && pointer)
        lw_buffer_printf(out, form, width, precision, bits ? to_pointer(bits) : "(null)");
    else if (letter == 'p' && pointer)
        lw_buffer_printf(out, strchr(conversion->flags, '-') ? "%#-*llx" : "%#*llx", width, (unsigned long long)bits);
    else
        return false;
    return true;
}

static bool format_value(struct lw_buffer *out, const struct conversion *conversion, const char *value, unsigned size)
{
    unsigned bytes = element_bytes(conversion->elements, size);
    if (!bytes)
        return false;
    for (size_t i = 0; i < conversion->elements; i++) {
        uint64_t bits = 0;
        memcpy(&bits, value + i * bytes, bytes);
        if (i > 0)
            lw_buffer_append(out, ",", 1);
        if (!format_element(out, conversion, bits, bytes))
            return false;
    }
    return true;
}

bool lw_format_values(struct lw_buffer *out, const char *format, const uint8_t *sizes, const void *values)
{
    const char *value = values;
    for (;;) {
        const char *percent = strchrnul(format, '%');
        lw_buffer_append(out, format, (size_t)(percent - format));
        if (!*percent)
            return !out->failed;
        struct conversion conversion;
        format = parse_conversion(percent + 1, &conversion);
        if (!format)
            return false;
        if (conversion.letter == '%') {
            lw_buffer_append(out, "%", 1);
            continue;
        }
        size_t size = *sizes++;
        if (!format_value(out, &conversion, value, size))
            return false;
        value += LW_ROUND_UP(size, 8);
    }
}

int lw_print(const struct lw_launch *launch, const char *format, const uint8_t *sizes, const void *values)
{
    (void)launch;
    /* The application's locale may have a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return -1;
    locale_t before = uselocale(plain);
    /* The C library rounds digits by the x87 unit's mode, which is still the application's. */
    fenv_t environment;
    fegetenv(&environment);
    fesetround(FE_TONEAREST);
    struct lw_buffer text = {0};
    /* The kernel's next instruction may crash, and whatever is still in a buffer would be lost. */
    bool printed = lw_format_values(&text, format, sizes, values) &&
                   fwrite(lw_buffer_text(&text), 1, text.size, stdout) == text.size && fflush(stdout) == 0;
    lw_buffer_free(&text);
    fesetenv(&environment);
    uselocale(before);
    freelocale(plain);
    return printed ? 0 : -1;
}
