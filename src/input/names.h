/* What a file's name alone says about it. A final .gz does not count. */
#ifndef LF_INPUT_NAMES_H
#define LF_INPUT_NAMES_H

#include "base/text.h"

lf_span lf_without_gz(const char *name);
bool lf_has_any_suffix(const char *name, const char *const *suffixes, size_t count);

/* Whether a search skips an entry of this name without examining it, as it does __MACOSX. */
bool lf_search_skips(const char *name);
/* Whether a name ends as those of reports do. */
bool lf_has_report_name(const char *name);
/* Whether a file in an experiment's folder may be a report that a user saved there. CSVs, and pages
 * other than loops_index.html, are taken to be ONE View's own. */
bool lf_may_be_stray_report(const char *path);

#endif
