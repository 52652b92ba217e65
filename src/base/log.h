/* Lines for people, on stderr. Control characters in them are escaped, and nothing allocates. */
#ifndef LF_BASE_LOG_H
#define LF_BASE_LOG_H

#include "base/error.h"

void lf_log_error(const char *format, ...) LF_PRINTF(1, 2);
void lf_log_warning(const char *format, ...) LF_PRINTF(1, 2);
void lf_log_note(const char *format, ...) LF_PRINTF(1, 2);

#endif
