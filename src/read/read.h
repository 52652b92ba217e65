/* Reading ONE View's output, in any of its forms. Knows nothing of MPI or HDF5. */
#ifndef LF_READ_READ_H
#define LF_READ_READ_H

#include "base/hash.h"
#include "input/stamp.h"
#include "input/tree.h"
#include "model/export.h"
#include "model/place.h"

/* Raise it whenever the same files would be read into more or different data: an update then reads
 * again the exports that an older reader stored. Every store of format 1 was read by version 1. */
enum { LF_READER_VERSION = 3 };

/* Holds the buffers and caches that exports share. One per rank. */
typedef struct lf_reader lf_reader;

typedef enum {
    LF_READ_OK,
    LF_READ_NO_REPORT, /* something else: a search ignores it; if named outright it is rejected */
    LF_READ_REJECTED   /* a report that is damaged or failed, or a file that cannot be read */
} lf_read_status;

/* `places` outlives the reader. Others may add to it between calls. */
lf_reader *lf_reader_create(lf_places *places);
void lf_reader_destroy(lf_reader *reader);

/* The paths that the next loads will be given, in order; NULLs are passed over. With them, one pass
 * through an archive serves many loads. They must live until the next call. */
void lf_reader_expect(lf_reader *reader, const char *const *paths, size_t count);
/* Gives the next load the packed listing of its experiment, as in lf_found, so that it need not
 * list the folders. An empty `files` has no effect. */
void lf_reader_take_listing(lf_reader *reader, lf_span files);
/* Where the reader finds its inputs. */
lf_tree *lf_reader_tree(lf_reader *reader);
/* Makes the next load read its archive afresh. */
void lf_reader_close_archive(lf_reader *reader);

/* Step 1: brings a file, or the files of an experiment directory, into memory, and hashes them.
 * Stores hold the hash. It depends neither on where the export is nor on which files are gzipped,
 * and it covers only the files that version 1 read, so that every version gives the same one.
 * `path` may lead into an archive. `shown` stands for `path` in messages, which read
 * "shown:line: cause", and must live until the next load. Never blocks on a FIFO. */
lf_read_status lf_reader_load(lf_reader *reader, const char *path, const char *shown,
                              lf_hash128 *hash, lf_error *error);

/* After a load that gave LF_READ_OK: the hash of all that was loaded, including the extra files of
 * functions, threads and so on. Parsing may be skipped only if this hash is unchanged. Without
 * extra files, as for an export that is one file, it equals the hash of lf_reader_load. */
lf_hash128 lf_reader_full_hash(const lf_reader *reader);

/* After a load that gave LF_READ_OK: whether it brought any output of the program. */
bool lf_reader_has_output(const lf_reader *reader);
/* Likewise, whether parsing may give detail or settings, which no hash covers. */
bool lf_reader_has_detail(const lf_reader *reader);

/* After a load that gave LF_READ_OK: what lf_stamp_input would have said just before each file was
 * read. It costs no system call. */
lf_stamp lf_reader_stamp(const lf_reader *reader);

/* Step 2: parses what was loaded. An update skips it for a hash that it knows. The export lives
 * until the next load. */
lf_read_status lf_reader_parse(lf_reader *reader, lf_export *export, lf_error *error);

/* Loads and parses an input that had this hash when it was last read. False if it has changed, or
 * cannot be read. */
bool lf_reader_read_again(lf_reader *reader, const char *path, const char *hash, lf_export *export);

/* Loads and parses an input only to learn whether it is a report. One that loads but fails to parse
 * counts as a report; one that cannot be loaded does not. */
bool lf_reader_recognises(lf_reader *reader, const char *path);

/* Distinct warnings so far, such as unknown columns. Only those of a damaged file name the export,
 * so that the others are printed once however many exports and ranks meet them. */
const lf_interner *lf_reader_warnings(const lf_reader *reader);

#endif
