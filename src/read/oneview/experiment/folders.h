/* The run folders and the pages of an experiment, and which of them belong together. */
#ifndef LF_READ_ONEVIEW_EXPERIMENT_FOLDERS_H
#define LF_READ_ONEVIEW_EXPERIMENT_FOLDERS_H

#include "read/load.h"
#include "read/oneview/experiment/join.h"
#include "read/oneview/experiment/metadata.h"

/* The files of one run_N, and what they say. */
typedef struct {
    int32_t number;
    const lf_experiment_file *files[LF_ROLE_TABLE];
    lf_metadata metadata;
    const lf_observations *tables[LF_FROM_PAGE]; /* once read */
    bool is_taken;
} lf_run_folder;

typedef struct {
    lf_parser *parser;
    const lf_content *content;
    lf_error *error;
    lf_run_folder whole; /* what belongs to no one run */
    lf_run_folder *folders;
    size_t folder_count;
    const lf_experiment_file *page; /* NULL if there is none, or only stale ones */
    lf_export paged;                /* what that page holds */
    const lf_run *runs;
    lf_run_folder **folder_of_run; /* NULL for a run that has none */
    const char *main_module;       /* what old versions call "binary"; may be "" */
    size_t listed_count;           /* the runs in the manifest or the scalability table, else 0 */
    lf_export scaling;             /* the reference and the mode in that table */
} lf_experiment;

void lf_experiment_warn(const lf_experiment *e, const char *warning);
/* Opens the parser's rows on a file. They have already failed if it cannot be read as text. */
lf_rows *lf_open_rows(const lf_experiment *e, const lf_experiment_file *file);
/* The same for a file that was loaded by itself, into these padded bytes. */
lf_rows *lf_open_rows_of(const lf_experiment *e, const lf_experiment_file *file, lf_span bytes);
/* Sorts the files into folders, and reads their metadata. */
void lf_read_folders(lf_experiment *e);
/* The value of an item for the experiment as a whole, or NULL. */
const char *lf_stated(const lf_experiment *e, lf_item item);
bool lf_has_tables(const lf_run_folder *folder);
/* Reads the CSVs of a folder, once. `folder` may be NULL. */
bool lf_read_tables(const lf_experiment *e, lf_run_folder *folder, lf_sources *sources);
/* The folder of a page's run: the one of that name, else the one of that number. */
lf_run_folder *lf_folder_of(const lf_experiment *e, const char *name, size_t position);
/* Chooses the page of loops, since a directory that was used twice keeps its old pages too. Pages
 * that contradict the CSVs are ruled out. The rest are scored on being the last written, on how
 * well they agree with the CSVs, and on being a loops index rather than a compare report. */
bool lf_choose_page(lf_experiment *e);
/* The file of this role beside the chosen page, or NULL. */
const lf_experiment_file *lf_beside_page(const lf_experiment *e, lf_file_role role);
/* What the index.html beside the page says of each of `count` runs. */
lf_metadata *lf_read_index_page(const lf_experiment *e, size_t count);
/* Adds what the page of loops says of how its runs were launched, unless their folders say it. */
void lf_read_descriptions(const lf_experiment *e, lf_metadata *indexed);

#endif
