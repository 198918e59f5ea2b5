#include "tool/diagnostics/replay/headers.h"

#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OPEN_DIRECTORIES = 16 };

/* What would end a word of the options, or a header's name. */
static const char delimiters[] = " \t\r\n\"'>\\";

/* Goes from `place` along the first `length` bytes of the path, making each directory, and never leaves the root. */
static int walk(const char *root, char place[PATH_MAX], const char *path, size_t length)
{
    size_t floor = strlen(root);
    if (*path == '/')
        place[floor] = '\0';
    for (const char *part = path, *end; part < path + length; part = end + 1) {
        end = strchrnul(part, '/');
        size_t size = (size_t)(end - part), used = strlen(place);
        if (size == 2 && strncmp(part, "..", 2) == 0) {
            if (used > floor)
                *strrchr(place, '/') = '\0';
        } else if (size > 1 || (size == 1 && *part != '.')) {
            if (used + size + 1 >= PATH_MAX)
                return ENAMETOOLONG;
            snprintf(place + used, PATH_MAX - used, "/%.*s", (int)size, part);
            if (mkdir(place, S_IRWXU) != 0 && errno != EEXIST)
                return errno;
        }
    }
    return 0;
}

/* The root must be plain enough to stand in the options unquoted. */
static int make_root(struct lw_header_tree *tree)
{
    const char *parent = getenv("TMPDIR");
    lw_path(tree->root, "%s/lanewise-XXXXXX",
            parent && *parent == '/' && !strpbrk(parent, delimiters) ? parent : P_tmpdir);
    if (mkdtemp(tree->root))
        return 0;
    tree->root[0] = '\0';
    return errno;
}

static bool leads_to_file(const struct lw_step *step, const char *path)
{
    size_t length = strcspn(path, delimiters);
    while (length > 1 && path[length - 1] == '/')
        length--;
    for (uint32_t i = 0; i < step->file_count; i++)
        if (length > 1 && strncmp(step->files[i].name, path, length) == 0)
            return true;
    return false;
}

static bool ends_with(const char *text, const char *end, const char *word)
{
    return (size_t)(end - text) >= strlen(word) && memcmp(end - strlen(word), word, strlen(word)) == 0;
}

/* After -I, or as the value of a macro, which may be made into the name of a header. */
static bool begins_option_path(const char *text, const char *at)
{
    return ends_with(text, at, "-I") || (at > text && strchr(" \t\r\n\"'=<", at[-1]));
}

static bool begins_included_path(const char *text, const char *at)
{
    if (at == text || (at[-1] != '"' && at[-1] != '<'))
        return false;
    for (at--; at > text && (at[-1] == ' ' || at[-1] == '\t');)
        at--;
    return ends_with(text, at, "include");
}

/* Puts the root before each absolute path that leads to one of the files. A NUL follows the text. */
static void redirect(const char *root, const struct lw_step *step, struct lw_bytes text,
                     bool (*begins_path)(const char *, const char *), struct lw_buffer *out)
{
    const char *done = text.data;
    for (const char *at = done; (at = strchr(at, '/')); at++)
        if (begins_path(text.data, at) && leads_to_file(step, at)) {
            lw_buffer_append(out, done, (size_t)(at - done));
            lw_buffer_printf(out, "%s", root);
            done = at;
        }
    lw_buffer_append(out, done, (size_t)(text.data + text.size - done));
}

static int plant_file(const char *root, const char *home, const struct lw_step *step, const struct lw_input *file)
{
    char place[PATH_MAX], path[PATH_MAX];
    const char *slash = strrchr(file->name, '/'), *name = slash ? slash + 1 : file->name;
    lw_path(place, "%s", home);
    struct lw_buffer text = {0};
    redirect(root, step, file->contents, begins_included_path, &text);
    int error = text.failed ? ENOMEM : walk(root, place, file->name, (size_t)(name - file->name));
    if (!error)
        error = lw_path(path, "%s/%s", place, name);
    if (!error)
        error = lw_replace_file(path, text.data, text.size, S_IRUSR | S_IWUSR);
    lw_buffer_free(&text);
    return error;
}

static int plant_files(struct lw_header_tree *tree, const struct lw_step *step)
{
    char home[PATH_MAX];
    int error = make_root(tree);
    lw_path(home, "%s", tree->root);
    if (!error)
        error = walk(tree->root, home, step->directory, strlen(step->directory));
    for (uint32_t i = 0; i < step->file_count && !error; i++)
        error = plant_file(tree->root, home, step, &step->files[i]);
    if (error)
        return error;
    tree->origin = open(".", O_PATH | O_CLOEXEC);
    return tree->origin < 0 || chdir(home) != 0 ? errno : 0;
}

int lw_plant_headers(struct lw_header_tree *tree, const struct lw_step *step)
{
    *tree = (struct lw_header_tree){.origin = -1};
    int error = step->file_count ? plant_files(tree, step) : 0;
    redirect(tree->root, step, (struct lw_bytes){step->options, strlen(step->options)}, begins_option_path,
             &tree->options);
    redirect(tree->root, step, step->text, begins_included_path, &tree->source);
    /* Lanewise looks there last of all, and other drivers may not at all. */
    if (step->file_count)
        lw_buffer_printf(&tree->options, " -I .");
    return !error && (tree->options.failed || tree->source.failed) ? ENOMEM : error;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void lw_remove_headers(struct lw_header_tree *tree)
{
    if (tree->origin >= 0 && fchdir(tree->origin) != 0)
        perror("lanewise: cannot go back to the current directory");
    if (tree->origin >= 0)
        close(tree->origin);
    if (tree->root[0])
        nftw(tree->root, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    lw_buffer_free(&tree->options);
    lw_buffer_free(&tree->source);
}
