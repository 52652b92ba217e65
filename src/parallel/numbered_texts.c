/* One numbering of texts that are too many for every rank to hold. They are ordered by their
 * hashes. Each rank is sent those in one range of hashes, drops the duplicates, and tells the
 * senders their numbers. */
#include "base/hash.h"
#include "parallel/team.h"

typedef struct {
    uint64_t hash;
    int32_t rank, index; /* of the sender, and among its texts */
} origin;

typedef struct {
    origin from;
    const char *text;
    int32_t number; /* among those that this rank was sent */
} received_text;

static int by_hash(const void *left, const void *right)
{
    const received_text *a = left, *b = right;
    return a->from.hash != b->from.hash ? LF_ORDER(a->from.hash, b->from.hash)
                                        : strcmp(a->text, b->text);
}

void lf_team_number_texts(const lf_span *mine, size_t count, int32_t *numbers, lf_buffer *all)
{
    const size_t ranks = (size_t)lf_team_size();
    lf_buffer *outgoing = lf_team_messages(), incoming = {0};
    for (size_t i = 0; i < count; i++) {
        const origin from = {lf_hash(mine[i]), lf_team_rank(), (int32_t)i};
        lf_buffer *message = &outgoing[(from.hash >> 32) * ranks >> 32];
        LF_PACK(message, from);
        lf_buffer_add(message, mine[i].data, mine[i].size + 1);
    }
    lf_team_deliver(outgoing, &incoming);

    LF_VECTOR(received_text) texts = {0};
    for (lf_span rest = lf_buffer_span(&incoming); rest.size;) {
        received_text it = {0};
        LF_UNPACK(&rest, it.from);
        it.text = lf_unpack_text(&rest);
        LF_PUSH(texts, it);
    }
    LF_SORT(texts, by_hash);
    int32_t distinct = 0;
    all->size = 0;
    for (size_t i = 0; i < texts.count; i++) {
        if (!i || by_hash(&texts.items[i - 1], &texts.items[i])) {
            lf_pack_text(all, texts.items[i].text);
            distinct++;
        }
        texts.items[i].number = distinct - 1;
    }
    const int32_t first = (int32_t)lf_team_share_of(distinct).first;
    outgoing = lf_team_messages();
    for (const received_text *it = texts.items; it < texts.items + texts.count; it++) {
        const int32_t answer[] = {it->from.index, first + it->number};
        LF_PACK(&outgoing[it->from.rank], answer);
    }
    lf_team_deliver(outgoing, &incoming);
    for (lf_span rest = lf_buffer_span(&incoming); rest.size;) {
        int32_t answer[2];
        LF_UNPACK(&rest, answer);
        numbers[answer[0]] = answer[1];
    }
    lf_team_gather(all);
    free(texts.items);
    lf_buffer_free(&incoming);
}
