#include "base/error.h"

#include "base/cleanup.h"
#include "base/log.h"

#include <stdio.h>
#include <stdlib.h>

static void (*fatal_handler)(const char *message);

void lf_error_set(lf_error *error, lf_exit status, const char *format, ...)
{
    /* The message is formatted into a copy, so that `error->message` can be an argument. */
    lf_error next = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(next.message, sizeof next.message, format, arguments);
    va_end(arguments);
    *error = next;
}

void lf_error_at_line(lf_error *error, const char *file, size_t line, const char *format,
                      va_list arguments)
{
    char cause[sizeof error->message];
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    lf_error_set(error, LF_EXIT_FAILED, "%s:%zu: %s", file, line, cause);
}

void lf_fatal(const char *format, ...)
{
    lf_error error;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    if (fatal_handler)
        fatal_handler(error.message);
    (void)lf_cleanup_run();
    lf_log_error("%s", error.message);
    _Exit(LF_EXIT_FAILED);
}

void lf_on_fatal(void (*handler)(const char *message))
{
    fatal_handler = handler;
}
