#include "update/moves.h"

#include "base/text.h"

static bool ends_a_name(char next)
{
    return !next || next == '/';
}

const char *lf_below_project(const char *path, const char *store_directory)
{
    size_t shared = 0;
    for (size_t i = 0;; i++) {
        if (ends_a_name(path[i]) && ends_a_name(store_directory[i]))
            shared = i;
        if (!path[i] || path[i] != store_directory[i])
            return path + shared;
    }
}

bool lf_has_moved_with_store(const char *before, const char *now, const char *store_directory)
{
    const char *end = lf_below_project(now, store_directory);
    size_t project = (size_t)(end - now);
    bool was_in_project = strncmp(before, now, project) == 0 && ends_a_name(before[project]);
    return !was_in_project && lf_ends_with(before, end);
}
