/* Archives: listing one, and reading its members while listing, in a batch and alone. */
#include "check.h"

#include "base/file.h"
#include "input/archive/archive.h"

#include <unistd.h>

typedef struct {
    lf_arena arena;
    const char *folder;
    LF_VECTOR(const char *) paths;
} listing;

static void note(void *context, const char *name)
{
    listing *all = context;
    REQUIRE(*name && !strchr(name, '/') && !lf_same(name, ".") && !lf_same(name, ".."));
    LF_PUSH(all->paths, lf_path_join(&all->arena, all->folder, name));
}

enum { MOST_PATHS = 64, MOST_BYTES = 4096 };

/* Whatever can be read both ways is the same. */
static void compare_member(lf_archive *held, lf_archive *other, const char *path)
{
    lf_buffer first = {0}, second = {0};
    if (lf_file_read_start(lf_archive_root(held), path, MOST_BYTES, &first) &&
        lf_file_read_start(lf_archive_root(other), path, MOST_BYTES, &second))
        REQUIRE(first.size == second.size &&
                (!first.size || memcmp(first.data, second.data, first.size) == 0));
    lf_buffer_free(&first);
    lf_buffer_free(&second);
}

static void hold(void *archive, size_t member, int taker, lf_span bytes)
{
    REQUIRE(taker == 0);
    lf_members_hold(lf_archive_members(archive), member, bytes,
                    (lf_member_room){SIZE_MAX / 2, NULL});
}

static void compare_members(lf_archive *held, lf_archive *other)
{
    listing all = {0};
    LF_PUSH(all.paths, ".");
    for (size_t i = 0; i < LF_MIN(all.paths.count, (size_t)MOST_PATHS); i++) {
        all.folder = all.paths.items[i];
        if (!lf_file_list(lf_archive_root(held), all.folder, note, &all) && i % 2)
            lf_archive_want(other, all.folder, MOST_BYTES, 0);
    }
    lf_members_extract(lf_archive_members(other), hold, other);
    for (size_t i = 0; i < LF_MIN(all.paths.count, (size_t)MOST_PATHS); i++)
        compare_member(held, other, all.paths.items[i]);
    free(all.paths.items);
    lf_arena_free(&all.arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = tmpfile();
    char path[64];
    REQUIRE(file && lf_write_at(fileno(file), data, size, 0));
    REQUIRE(snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file)) > 0);
    lf_archive *held, *other;
    lf_error cause = {0};
    lf_archive_status status = lf_archive_open(path, 1 << 20, &held, &cause);
    REQUIRE(status != LF_ARCHIVE_FAILED || *cause.message);
    if (status == LF_ARCHIVE_OK && lf_archive_open(path, 0, &other, &cause) == LF_ARCHIVE_OK) {
        compare_members(held, other);
        lf_archive_close(other);
    }
    lf_archive_close(held);
    REQUIRE(fclose(file) == 0);
    return 0;
}
