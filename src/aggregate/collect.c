#include "aggregate/collect.h"

#include "analyze/profile.h"
#include "analyze/statistics/reduce.h"
#include "base/batch.h"
#include "parallel/team.h"

/* An empty message ends the blocks. */
static void send_blocks(lf_spool *spool, lf_columns columns, lf_outbox *outbox)
{
    lf_buffer message = {0}, room = {0};
    size_t next = 0;
    for (bool is_last = false; !is_last;) {
        for (; next < lf_spool_blocks(spool) && message.size < lf_batch_bytes(LF_MEBIBYTES(1));
             next++) {
            lf_table block = lf_spool_view(spool, next, columns, &room);
            lf_row_block_pack(&message, &block, columns);
        }
        is_last = !message.size;
        lf_outbox_send(outbox, &message);
    }
    lf_buffer_free(&room);
    lf_buffer_free(&message);
}

static void receive_blocks(lf_spool *spool, int from, lf_buffer *message)
{
    do {
        message->size = 0;
        lf_team_receive(from, message);
        for (lf_span rest = lf_buffer_span(message); rest.size;) {
            lf_table block = lf_row_block_unpack(&rest, &lf_stats_schema);
            lf_spool_add(spool, &block, LF_ALL_COLUMNS);
        }
    } while (message->size);
}

void lf_send_statistics(const lf_reduction reductions[LF_STORED_BREAKDOWNS])
{
    lf_outbox *outbox = lf_outbox_create(0);
    for (lf_of of = 0; of < LF_STORED_BREAKDOWNS; of++)
        send_blocks(reductions[of].stats, LF_COMPARE_NEEDS, outbox);
    lf_outbox_destroy(outbox);
}

void lf_receive_statistics(const lf_reduction reductions[LF_STORED_BREAKDOWNS], int from)
{
    lf_buffer message = {0};
    for (lf_of of = 0; of < LF_STORED_BREAKDOWNS; of++)
        receive_blocks(reductions[of].stats, from, &message);
    lf_buffer_free(&message);
}
