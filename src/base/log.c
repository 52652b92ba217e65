#include "base/log.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_MESSAGE = 4096 };

static void LF_PRINTF(2, 0) put_line(const char *prefix, const char *format, va_list arguments)
{
    char message[MAX_MESSAGE];
    char printable[LF_ESCAPE_GROWTH * MAX_MESSAGE];
    (void)vsnprintf(message, sizeof message, format, arguments);
    lf_escape(lf_span_of(message), printable);
    (void)fprintf(stderr, "%s%s\n", prefix, printable);
}

#define DEFINE_LOGGER(name, prefix)                                                                \
    void name(const char *format, ...)                                                             \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        put_line(prefix, format, arguments);                                                       \
        va_end(arguments);                                                                         \
    }

DEFINE_LOGGER(lf_log_error, "loopfold: error: ")
DEFINE_LOGGER(lf_log_warning, "loopfold: warning: ")
DEFINE_LOGGER(lf_log_note, "")
