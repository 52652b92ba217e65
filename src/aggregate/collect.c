#include "aggregate/collect.h"

#include "analyze/profile.h"
#include "analyze/statistics/reduce.h"
#include "base/batch.h"
#include "parallel/team.h"

static void send_blocks(lf_spool *spool, lf_columns columns)
{
    lf_buffer message = {0}, room = {0};
    size_t next = 0;
    do {
        message.size = 0;
        for (; next < lf_spool_blocks(spool) && message.size < lf_batch_bytes(LF_MEBIBYTES(1));
             next++) {
            lf_table block = lf_spool_view(spool, next, columns, &room);
            lf_row_block_pack(&message, &block, columns);
        }
        lf_team_send(0, lf_buffer_span(&message));
    } while (message.size);
    lf_buffer_free(&room);
    lf_buffer_free(&message);
}

static void receive_blocks(lf_spool *spool, const lf_schema *schema)
{
    lf_buffer message = {0};
    for (int rank = 1; rank < lf_team_size(); rank += !message.size) {
        message.size = 0;
        lf_team_receive(rank, &message);
        for (lf_span rest = lf_buffer_span(&message); rest.size;) {
            lf_table block = lf_row_block_unpack(&rest, schema);
            lf_spool_add(spool, &block, LF_ALL_COLUMNS);
        }
    }
    lf_buffer_free(&message);
}

void lf_stage_collect(const lf_reduction reductions[LF_STORED_BREAKDOWNS])
{
    for (lf_of of = 0; of < LF_STORED_BREAKDOWNS; of++)
        if (lf_is_root())
            receive_blocks(reductions[of].stats, &lf_stats_schema);
        else
            send_blocks(reductions[of].stats, LF_COMPARE_NEEDS);
}
