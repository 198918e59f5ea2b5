#include "support/files.h"
#include "support/optimizations.h"
#include "support/settings.h"

#include <pwd.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

static struct lw_settings settings;
static char path[PATH_MAX];

static void read_bytes(const char *bytes, size_t size)
{
    int file = memfd_create("lanewise.conf", 0);
    assert_int_equal(lw_write_all(file, bytes, size), 0);
    lw_path(path, "/proc/self/fd/%d", file);
    lw_settings_free(&settings);
    lw_settings_read(&settings, path);
    close(file);
}

static void read_text(const char *text)
{
    read_bytes(text, strlen(text));
}

static void assert_problem(int line, const char *words)
{
    char expected[PATH_MAX];
    lw_path(expected, "%s:%d: %s", path, line, words);
    if (!strstr(lw_buffer_text(&settings.problems), expected))
        fail_msg("no \"%s\" in:\n%s", expected, lw_buffer_text(&settings.problems));
}

static void assert_defaults(void)
{
    assert_null(settings.variant);
    assert_null(settings.tuning);
    assert_true(settings.vectorize);
    assert_int_equal(settings.threads, 0);
    assert_null(settings.cache_dir);
    assert_int_equal(settings.cache_size, 1 << 30);
    assert_null(settings.log);
}

static int start_clean(void **state)
{
    (void)state;
    lw_settings_free(&settings);
    return clearenv();
}

static void a_version_1_file_still_loads(void **state)
{
    (void)state;
    lw_settings_read(&settings, PROJECT_DIR "/tests/settings/version-1.conf");
    assert_string_equal(lw_buffer_text(&settings.problems), "");
    assert_string_equal(settings.variant, "sse4.2");
    assert_false(settings.vectorize);
    assert_int_equal(settings.threads, 3);
    assert_string_equal(settings.cache_dir, "/var/cache/my kernels");
    assert_int_equal(settings.cache_size, 250 << 20);
    assert_string_equal(settings.log, "/var/log/lanewise.log");
    assert_string_equal(settings.record, "/run/lanewise/record");
}

static void the_shipped_file_shows_the_defaults(void **state)
{
    (void)state;
    struct lw_buffer text = {0};
    assert_int_equal(lw_read_file(PROJECT_DIR "/data/lanewise.conf", 1 << 16, &text), 0);
    for (char *mark = text.data; (mark = strstr(mark, "\n#")); mark++)
        if (mark[2] != ' ')
            mark[1] = ' ';
    read_text(text.data);
    lw_buffer_free(&text);
    assert_string_equal(lw_buffer_text(&settings.problems), "");
    assert_defaults();
}

static void no_file_is_no_problem(void **state)
{
    (void)state;
    lw_settings_read(&settings, "/nonexistent/lanewise.conf");
    assert_int_equal(settings.problems.size, 0);
    assert_defaults();
}

static void files_as_editors_save_them_mean_the_same(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "\xEF\xBB\xBFthreads = 5\nvectorize = 0\n",
        "\xEF\xBB\xBF# note\r\nthreads = 5\r\nvectorize = 0\r\n",
        "threads = 5\rvectorize = 0\r",
        "\n\nthreads=5\n\n\tvectorize\t=\t0",
        "# caf\xE9\nThreads = 5  \n  VECTORIZE = Off\n",
        "[lanewise]\nthreads = 5 ; five\nvectorize = no\n",
    };
    for (size_t i = 0; i < LW_COUNT(texts); i++) {
        read_text(texts[i]);
        assert_string_equal(lw_buffer_text(&settings.problems), "");
        assert_int_equal(settings.threads, 5);
        assert_false(settings.vectorize);
    }
}

static void values_as_people_type_them_mean_the_same(void **state)
{
    (void)state;
    /* What stands before the name, between it and the value, and after the value. */
    static const char *const forms[][3] = {
        {"", " = ", " # a comment"},
        {"", " = ", "\t## it's \"one\" = more; or less"},
        {"", " = ", " #"},
        {"", " = \"", "\""},
        {"", " = '", "' # it's mine"},
        {"", ":\"", "\";note"},
        {"", " = \u201C", "\u201D"},
        {"", " = \u201E", "\u201C"},
        {"", " = \u2018", "\u2019"},
        {"\u00A0", "\u00A0=\u00A0", "\u00A0"},
        {"\uFEFF", "\u202F=\u3000", "\u200B\u00A0#\u00A0note"},
        {"\xA0", "\xA0=\xA0", "\xA0"},
    };
    static const char *const lines[][2] = {{"version", "1"},
                                           {"threads", "5"},
                                           {"cache-size", "2\u00A0G"},
                                           {"LANEWISE_CACHE_DIR", "/d\u00E0/my\u00A0own #1"},
                                           {"disable", "rows,\u00A0spans"}};
    for (size_t form = 0; form < LW_COUNT(forms); form++) {
        struct lw_buffer text = {0};
        for (size_t i = 0; i < LW_COUNT(lines); i++)
            lw_buffer_printf(&text, "%s%s%s%s%s\n", forms[form][0], lines[i][0], forms[form][1], lines[i][1],
                             forms[form][2]);
        read_text(text.data);
        lw_buffer_free(&text);
        assert_string_equal(lw_buffer_text(&settings.problems), "");
        assert_int_equal(settings.threads, 5);
        assert_int_equal(settings.cache_size, 2ull << 30);
        assert_string_equal(settings.cache_dir, lines[3][1]);
        assert_int_equal(settings.disable, 1ull << LW_OPT_ROWS | 1ull << LW_OPT_SPANS);
    }
}

static void only_a_path_keeps_a_mark_that_touches_a_word(void **state)
{
    (void)state;
    read_text("version = 1.0#first\nthreads = 5 #five\nvectorize = 0;\ndisable = rows #spans\nvariant = # none\n"
              "cache_dir = /a#b;c #d\nlog = \"/a # b ; c\"\nrecord = /it's\n");
    assert_string_equal(lw_buffer_text(&settings.problems), "");
    assert_int_equal(settings.threads, 5);
    assert_false(settings.vectorize);
    assert_int_equal(settings.disable, 1ull << LW_OPT_ROWS);
    assert_string_equal(settings.cache_dir, "/a#b;c #d");
    assert_string_equal(settings.log, "/a # b ; c");
    assert_string_equal(settings.record, "/it's");
}

static void a_comment_after_a_value_may_be_long(void **state)
{
    (void)state;
    char text[512] = "threads = 5 # ";
    memset(text + strlen(text), 'x', 300);
    read_text(text);
    assert_int_equal(settings.threads, 5);
}

static void an_unknown_optimization_leaves_the_others_in_force(void **state)
{
    (void)state;
    read_text("disable = rows, spnas, stream\n");
    assert_int_equal(settings.disable, 1ull << LW_OPT_ROWS | 1ull << LW_OPT_STREAM);
    assert_problem(1,
                   "disable = rows, spnas, stream: lanewise.conf(5) lists no optimization spnas; the other names hold");
    setenv("LANEWISE_DISABLE", "new,spans", 1);
    read_text("disable = rows\n");
    assert_int_equal(settings.disable, 1ull << LW_OPT_SPANS);
    setenv("LANEWISE_DISABLE", "new,newer", 1);
    read_text("disable = rows\n");
    assert_int_equal(settings.disable, 1ull << LW_OPT_ROWS);
    assert_non_null(strstr(lw_buffer_text(&settings.problems), "no optimization new, newer\n"));
}

static void each_wrong_line_is_named_and_the_others_hold(void **state)
{
    (void)state;
    read_text("thraeds = 2\r\nnonsense\r\nvariant = avx3\r\n\r\nthreads = -1\r\ncache_size = 99999999999T\r\n"
              "log = relative\r\nvectorize = 0\r\ncache_dir = \"/a\r\nthreads = 4 cores # all\r\n");
    assert_problem(1, "thraeds = 2: no such setting");
    assert_problem(2, "nonsense: expected");
    assert_problem(3, "variant = avx3: expected");
    assert_problem(5, "threads = -1: expected");
    assert_problem(6, "cache_size = 99999999999T: expected");
    assert_problem(7, "log = relative: expected");
    assert_problem(9, "cache_dir = \"/a: expected a closing quote");
    assert_problem(10, "threads = 4 cores # all: expected");
    assert_false(settings.vectorize);
    settings.vectorize = true;
    assert_defaults();
}

static void a_long_line_is_refused_whole(void **state)
{
    (void)state;
    char text[512] = "cache_dir = /";
    memset(text + strlen(text), 'x', 300);
    read_text(text);
    assert_problem(1, "cache_dir");
    assert_defaults();
}

static void utf16_and_later_versions_are_refused(void **state)
{
    (void)state;
    read_bytes("\xFF\xFEl\0o\0g\0=\0", 10);
    assert_problem(1, "the file is UTF-16");
    read_text("version = 2\nthreads = 5\n");
    assert_problem(1, "version = 2: this release reads only version 1");
    assert_defaults();
    read_text("version = \"2\" # not 1\nthreads = 5\n");
    assert_defaults();
}

static void a_variable_wins_unless_it_is_wrong_or_empty(void **state)
{
    (void)state;
    setenv("LANEWISE_THREADS", "7", 1);
    setenv("LANEWISE_VARIANT", "auto", 1);
    setenv("LANEWISE_VECTORIZE", "perhaps", 1);
    setenv("LANEWISE_CACHE_SIZE", "", 1);
    read_text("threads = 2\nvariant = sse2\nvectorize = 0\ncache_size = 2 GiB\n");
    assert_int_equal(settings.threads, 7);
    assert_null(settings.variant);
    assert_false(settings.vectorize);
    assert_int_equal(settings.cache_size, 2ull << 30);
    assert_string_equal(lw_buffer_text(&settings.problems), "LANEWISE_VECTORIZE=perhaps: expected 1 or 0\n");
}

static void paths_mean_what_they_would_to_a_shell(void **state)
{
    (void)state;
    setenv("HOME", "/home/a b", 1);
    setenv("JOB_1", "$HOME", 1);
    static const char *const paths[][2] = {
        {"~", "/home/a b"},
        {"~/cache", "/home/a b/cache"},
        {"\"$HOME/cache\"", "/home/a b/cache"},
        {"${HOME}2/x-$JOB_1", "/home/a b2/x-$HOME"},
        {"/a/~/b$c/$/$1", "/a/~/b$c/$/$1"},
    };
    for (size_t i = 0; i < LW_COUNT(paths); i++) {
        char text[PATH_MAX];
        lw_path(text, "cache_dir = %s\nlog = %s\nrecord = %s\n", paths[i][0], paths[i][0], paths[i][0]);
        read_text(text);
        assert_string_equal(settings.cache_dir, paths[i][1]);
        assert_string_equal(settings.log, paths[i][1]);
        assert_string_equal(settings.record, paths[i][1]);
    }
    setenv("LANEWISE_CACHE_DIR", "~root", 1);
    read_text("");
    assert_string_equal(settings.cache_dir, getpwnam("root")->pw_dir);
    setenv("LANEWISE_CONFIG", "~/conf", 1);
    assert_string_equal(lw_config_path(), "/home/a b/conf");
}

static void a_path_that_cannot_be_expanded_is_named(void **state)
{
    (void)state;
    read_text("cache_dir = /scratch/$JOB/cache\nlog = ~no-such-user/log\ncache_dir = ${HOME/x\n");
    assert_defaults();
    assert_problem(1, "cache_dir = /scratch/$JOB/cache: the variable after $ is not set");
    assert_problem(2, "log = ~no-such-user/log: the user after ~ has no home");
    assert_problem(3, "cache_dir = ${HOME/x: expected a variable's name and }");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_version_1_file_still_loads, start_clean),
        cmocka_unit_test_setup(the_shipped_file_shows_the_defaults, start_clean),
        cmocka_unit_test_setup(no_file_is_no_problem, start_clean),
        cmocka_unit_test_setup(files_as_editors_save_them_mean_the_same, start_clean),
        cmocka_unit_test_setup(values_as_people_type_them_mean_the_same, start_clean),
        cmocka_unit_test_setup(only_a_path_keeps_a_mark_that_touches_a_word, start_clean),
        cmocka_unit_test_setup(a_comment_after_a_value_may_be_long, start_clean),
        cmocka_unit_test_setup(an_unknown_optimization_leaves_the_others_in_force, start_clean),
        cmocka_unit_test_setup(each_wrong_line_is_named_and_the_others_hold, start_clean),
        cmocka_unit_test_setup(a_long_line_is_refused_whole, start_clean),
        cmocka_unit_test_setup(utf16_and_later_versions_are_refused, start_clean),
        cmocka_unit_test_setup(a_variable_wins_unless_it_is_wrong_or_empty, start_clean),
        cmocka_unit_test_setup(paths_mean_what_they_would_to_a_shell, start_clean),
        cmocka_unit_test_setup(a_path_that_cannot_be_expanded_is_named, start_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
