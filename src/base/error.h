/* Errors as values, and lf_fatal for the failures that cannot be returned to a caller. */
#ifndef LF_BASE_ERROR_H
#define LF_BASE_ERROR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define LF_PRINTF(text, first) __attribute__((format(printf, text, first)))

/* The program's exit statuses. */
typedef enum {
    LF_EXIT_OK = 0,
    LF_EXIT_FAILED = 1,
    LF_EXIT_USAGE = 2,
    LF_EXIT_REJECTED = 3,
    LF_EXIT_REGRESSION = 4
} lf_exit;

/* A function that can fail returns false and fills one of these. Only commands print it. */
typedef struct {
    lf_exit status;
    char message[2048];
} lf_error;

void lf_error_set(lf_error *error, lf_exit status, const char *format, ...) LF_PRINTF(3, 4);
/* Sets LF_EXIT_FAILED, with the message "file:line: cause". The format gives the cause. */
void lf_error_at_line(lf_error *error, const char *file, size_t line, const char *format,
                      va_list arguments) LF_PRINTF(4, 0);

/* Both evaluate to false, for `return LF_FAIL(error, ...)`. */
#define LF_FAIL(error, ...) (lf_error_set(error, LF_EXIT_FAILED, __VA_ARGS__), false)
#define LF_MISUSE(error, ...) (lf_error_set(error, LF_EXIT_USAGE, __VA_ARGS__), false)

/* Ends the process with status 1. A handler, which must not return, replaces the default of
 * printing the message: `aggregate` installs one that also ends the other ranks. */
_Noreturn void lf_fatal(const char *format, ...) LF_PRINTF(1, 2);
void lf_on_fatal(void (*handler)(const char *message));

#endif
