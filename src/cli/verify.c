#include "base/log.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "render/wording.h"
#include "store/read/store.h"

#include <stdio.h>

static bool verify(const char *path, lf_error *error)
{
    lf_store *store = lf_store_open(path, error);
    bool ok = store && lf_store_verify(store, 0, 1, error);
    const size_t observations = ok ? lf_store_rows(store, &lf_observations_schema) : 0;
    lf_arena arena = {0};
    if (ok)
        printf("ok: %s", lf_counted(&arena, lf_store_rows(store, &lf_runs_schema), "run"));
    if (observations)
        printf(" and %s", lf_counted(&arena, observations, "observation"));
    if (ok)
        printf("; checksums, schema and row references hold\n");
    lf_arena_free(&arena);
    lf_store_close(store);
    return ok;
}

int lf_command_verify(int argc, char **argv)
{
    const lf_syntax syntax = {
        .usage = "verify STORE",
        .description =
            "Reads every cell of a store, and checks the checksums, the schema and the row\n"
            "references. Exits 0 if the store is whole, and 1 if it is not."};
    lf_words operands = {0};
    lf_error error;
    bool help, ok = lf_parse_options(&syntax, argc, argv, &operands, &help, &error);
    if (ok && help)
        lf_print_help(&syntax);
    else if (ok && operands.count != 1)
        ok = LF_MISUSE(&error, "verify takes one store; see 'loopfold verify --help'");
    else if (ok)
        ok = verify(operands.items[0], &error);
    if (!ok)
        lf_log_error("%s", error.message);
    free(operands.items);
    return ok ? LF_EXIT_OK : (int)error.status;
}
