/* The catalog that `aggregate` will make of the surveyed exports, less their loops. With it a draft
 * asks src/study what will be compared. */
#ifndef LF_INIT_PREVIEW_H
#define LF_INIT_PREVIEW_H

#include "init/labels.h"
#include "model/catalog.h"

/* Fills a catalog, which must not move afterwards. Its exports are the survey's, in order. If
 * `labelled` is NULL, each export has only its program's number, as its app. */
void lf_preview(const lf_survey *survey, const lf_labelled *labelled, lf_catalog *catalog);

/* Sets each export's `work` and `machine`, and sets aside the compare reports that only show runs
 * of other exports. */
void lf_find_cohorts_of_exports(lf_survey *survey);

#endif
