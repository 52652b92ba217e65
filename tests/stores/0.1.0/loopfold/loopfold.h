/* Reads the tables of a loopfold store.
 *
 * No function prints, exits or needs MPI_Init. Every value has passed its checksum. HDF5 is seldom
 * built thread-safe, so call these from one thread at a time, even for different stores. */
#ifndef LOOPFOLD_LOOPFOLD_H
#define LOOPFOLD_LOOPFOLD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define LOOPFOLD_API __attribute__((visibility("default")))
#else
#define LOOPFOLD_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct loopfold_store loopfold_store;

/* The library's version, such as "1.2.3". */
LOOPFOLD_API const char *loopfold_version(void);

/* Why this thread's latest failed call failed. */
LOOPFOLD_API const char *loopfold_error(void);

/* Opens a store for reading. NULL on failure. */
LOOPFOLD_API loopfold_store *loopfold_open(const char *path);

/* Accepts NULL. Ends the life of every text that the store gave. */
LOOPFOLD_API void loopfold_close(loopfold_store *store);

/* A table is named as in the store, with or without the leading slash: "stats", "/runs/labels". */

/* The table's number of rows, or -1 on failure. */
LOOPFOLD_API int64_t loopfold_row_count(loopfold_store *store, const char *table);

/* The table's number of columns, or -1 on failure. */
LOOPFOLD_API int loopfold_column_count(loopfold_store *store, const char *table);

/* The name of a column, counted from 0. NULL on failure. */
LOOPFOLD_API const char *loopfold_column_name(loopfold_store *store, const char *table, int column);

/* The two below read `count` rows from row `first`, and return 0, or -1 on failure. */

/* Any column but a text one. A missing value is NaN. Whole numbers, and so row numbers of other
 * tables, are exact. */
LOOPFOLD_API int loopfold_read_numbers(loopfold_store *store, const char *table, const char *column,
                                       int64_t first, size_t count, double *values);

/* A text column, or the names of a closed set such as `verdict`, in UTF-8. A missing value is "".
 */
LOOPFOLD_API int loopfold_read_texts(loopfold_store *store, const char *table, const char *column,
                                     int64_t first, size_t count, const char **values);

#ifdef __cplusplus
}
#endif

#endif
