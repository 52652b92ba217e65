/* library_client STORE TABLE [COLUMN numbers|texts FIRST COUNT]
 *
 * Prints cells after unit separators and columns before record separators. A failure goes to
 * standard output, so that anything on standard error is the library's. */
#include <loopfold/loopfold.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool print_cells(loopfold_store *store, const char *table, const char *column, bool as_text,
                        int64_t first, size_t count)
{
    const char **texts = calloc(count + 1, sizeof *texts);
    double *numbers = calloc(count + 1, sizeof *numbers);
    if (!texts || !numbers)
        abort();
    int status = as_text ? loopfold_read_texts(store, table, column, first, count, texts)
                         : loopfold_read_numbers(store, table, column, first, count, numbers);
    for (size_t i = 0; status == 0 && i < count; i++) {
        if (as_text)
            printf("\x1f%s", texts[i]);
        else
            printf("\x1f%.17g", numbers[i]);
    }
    free(texts);
    free(numbers);
    return status == 0;
}

static bool print_table(loopfold_store *store, const char *table)
{
    int64_t rows = loopfold_row_count(store, table);
    int columns = loopfold_column_count(store, table);
    for (int i = 0; i < columns; i++) {
        const char *column = loopfold_column_name(store, table, i);
        printf("%s", column);
        if (!print_cells(store, table, column, true, 0, (size_t)rows) &&
            !print_cells(store, table, column, false, 0, (size_t)rows))
            return false;
        printf("\x1e");
    }
    return columns >= 0 && !loopfold_column_name(store, table, columns);
}

int main(int argc, char **argv)
{
    if (argc != 3 && argc != 7)
        return 2;
    loopfold_store *store = loopfold_open(argv[1]);
    bool done = false;
    if (store && argc == 3)
        done = print_table(store, argv[2]);
    else if (store)
        done = print_cells(store, argv[2], argv[3], strcmp(argv[4], "texts") == 0,
                           strtoll(argv[5], NULL, 10), strtoul(argv[6], NULL, 10));
    if (!done)
        puts(loopfold_error());
    loopfold_close(store);
    return done ? 0 : 1;
}
