/* The detail of a run: the source, advice and callers of its hottest loops and functions, and the
 * flags of its source files. All but the callers describe the build, so only the first run of an
 * export has them. */
#ifndef LF_MODEL_DETAIL_H
#define LF_MODEL_DETAIL_H

#include "base/arena.h"
#include "model/schema.h"

typedef enum { LF_SOURCE, LF_ADVICE, LF_CHAINS, LF_FLAGS, LF_DETAIL_KINDS } lf_detail_kind;

/* The table of each kind. */
extern const lf_schema *const lf_detail_schemas[LF_DETAIL_KINDS];

enum { LF_DETAIL_TEXTS = 7, LF_NO_LOOP = -1 };

/* A row of one of those tables, with its texts in the order of the columns. A text that the table
 * has is never NULL. */
typedef struct {
    int32_t asm_id;
    float share_pct;
    union {
        const char *texts[LF_DETAIL_TEXTS];
        struct {
            const char *module;
            union {
                const char *function, *file;
            };
            union {
                const char *source, *options;
                struct {
                    const char *confidence, *title, *finding, *details, *workaround;
                };
                struct {
                    const char *caller, *place, *own_caller, *own_place, *own_callee;
                };
            };
        };
    };
} lf_detail_row;

typedef struct {
    lf_detail_row *items;
    size_t count;
} lf_detail_rows;

static inline bool lf_is_shared_text(const lf_column *column)
{
    return column->type == LF_ROW && lf_same(column->detail, lf_shared_texts_schema.name);
}

/* How many texts a row of that kind has. */
int lf_detail_text_count(lf_detail_kind kind);

/* These convert between rows and a table, less its column `run`. `number` gives the number that
 * stands for a text in the table, and `texts` the reverse. */
lf_table lf_detail_as_table(lf_detail_kind kind, lf_detail_rows rows,
                            int32_t (*number)(void *context, const char *text), void *context,
                            lf_arena *arena);
lf_detail_rows lf_detail_of_table(const lf_table *table, const char *const *texts, lf_arena *arena);

/* A line of a stored source. */
typedef struct {
    lf_span file, text;
    int32_t number;
} lf_source_line;

/* Takes the next line of a stored source. `line` starts zeroed, and carries the file from one call
 * to the next. False at the end. */
bool lf_take_source_line(lf_span *source, lf_source_line *line);

#endif
