#include "read/oneview/experiment/launch.h"

#include "base/buffer.h"
#include "base/words.h"

lf_span lf_plain_command(const char *command, lf_arena *arena)
{
    lf_buffer plain = {0};
    for (lf_span rest = lf_span_of(command ? command : ""); rest.size;) {
        if (lf_take_prefix(&rest, "<binary>")) {
            lf_buffer_add_text(&plain, "<executable>");
        } else if (lf_is_space(rest.data[0])) {
            lf_buffer_add_text(&plain, " ");
            rest = lf_trim(rest);
        } else {
            size_t escape = rest.size > 1 && rest.data[0] == '\\' && strchr("\"/", rest.data[1]);
            lf_buffer_add(&plain, rest.data + escape, 1);
            rest = lf_from(rest, escape + 1);
        }
    }
    lf_span kept = lf_span_of(lf_arena_text(arena, lf_buffer_text(&plain)));
    lf_buffer_free(&plain);
    return kept;
}

/* The count in "mpirun -np 4" or "srun --ntasks=4", else -1. */
static int32_t written_count(lf_span command)
{
    static const char *const options[] = {"-np", "-n", "--np", "--ntasks", "--n"};
    while (command.size) {
        for (size_t i = 0; i < LF_COUNT(options); i++) {
            /* Letter case matters: -N counts nodes. */
            size_t size = strlen(options[i]);
            if (command.size < size || memcmp(command.data, options[i], size) != 0)
                continue;
            lf_span rest = lf_trim(lf_from(command, size));
            (void)lf_take_prefix(&rest, "=");
            int32_t count = lf_take_count(&rest);
            if (count > 0)
                return count;
        }
        (void)lf_take_until(&command, ' ');
    }
    return -1;
}

/* number_processes is 1 by default, and reaches the launcher only through its placeholder. So
 * without that placeholder a 1 means nothing, and the count comes from the command. */
int32_t lf_requested_processes(const char *mpi_command, int32_t configured)
{
    if (configured > 1 || !mpi_command || strstr(mpi_command, "<number_processes>"))
        return configured;
    return written_count(lf_span_of(mpi_command));
}
