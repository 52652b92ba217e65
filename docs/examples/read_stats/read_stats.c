/* Prints a store's /stats: the config, the loop and its median time, separated by tabs. */
#include <loopfold/loopfold.h>

#include <stdbool.h>
#include <stdio.h>

static bool read_number(loopfold_store *store, const char *column, int64_t row, double *value)
{
    return loopfold_read_numbers(store, "stats", column, row, 1, value) == 0;
}

/* A column named after a table holds row numbers of that table. */
static bool read_name(loopfold_store *store, const char *column, const char *table, int64_t row,
                      const char **name)
{
    double target;
    return read_number(store, column, row, &target) &&
           loopfold_read_texts(store, table, "name", (int64_t)target, 1, name) == 0;
}

static bool print_stats(loopfold_store *store)
{
    int64_t rows = loopfold_row_count(store, "stats");
    for (int64_t row = 0; row < rows; row++) {
        const char *config, *loop;
        double median;
        if (!read_name(store, "config", "configs", row, &config) ||
            !read_name(store, "loop", "loops", row, &loop) ||
            !read_number(store, "median_s", row, &median))
            return false;
        printf("%s\t%s\t%.17g\n", config, loop, median);
    }
    return rows >= 0;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fprintf(stderr, "Usage: read_stats STORE\n");
        return 2;
    }
    loopfold_store *store = loopfold_open(argv[1]);
    bool done = store && print_stats(store);
    if (!done)
        (void)fprintf(stderr, "read_stats: %s\n", loopfold_error());
    loopfold_close(store);
    return done ? 0 : 1;
}
