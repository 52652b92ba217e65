/* Which exports are of one program, whatever their executables are called.
 *
 * The name decides: the first word of the executable's name that is no compiler, option or the
 * like, or the script that an interpreter ran. Two names are also one program if their hottest loop
 * is at the same line of the same function. An export with no such name, as a.out has none, goes
 * with those that spend their time in the same functions or source files. */
#ifndef LF_STUDY_PROGRAMS_H
#define LF_STUDY_PROGRAMS_H

#include "base/arena.h"

/* A loop or a function. What is unknown is "" or -1. */
typedef struct {
    const char *module, *symbol, *file;
    int32_t line;
    double weight;
} lf_code;

/* The first word of an executable's name that says which program it is. Names such as a.out and
 * gcc_O3.exe have none. */
lf_span lf_first_telling_word(const char *executable, lf_arena *arena);

typedef struct lf_programs lf_programs;

lf_programs *lf_programs_create(void);
void lf_programs_destroy(lf_programs *programs);

/* Exports are numbered from 0 as they are added. This reorders `codes`. */
void lf_programs_add(lf_programs *programs, const char *executable, const char *command,
                     lf_code *codes, size_t count);
/* Call once, after the last export. Returns how many programs there are. */
size_t lf_programs_settle(lf_programs *programs);
/* The program of export `number`. Programs are numbered from 0 in the order of their first
 * exports. */
int32_t lf_program_of(const lf_programs *programs, size_t number);

/* Names a program after the script that was run; else its executable, or what its executables'
 * names have in common; else its busiest source file; else "". Two programs may get the same
 * name. */
const char *lf_program_name(const lf_programs *programs, int32_t program, lf_arena *arena);

#endif
