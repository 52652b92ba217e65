/* The union of the ranks' sets of keys. */
#include "base/hash.h"
#include "parallel/team.h"

static void pack_key(lf_buffer *message, lf_span key)
{
    LF_PACK(message, key.size);
    lf_buffer_add(message, key.data, key.size);
}

static void intern_keys(const lf_buffer *message, lf_interner *keys)
{
    for (lf_span rest = lf_buffer_span(message); rest.size;) {
        lf_span key;
        LF_UNPACK(&rest, key.size);
        key.data = lf_unpack_bytes(&rest, key.size);
        lf_intern(keys, key);
    }
}

/* Most ranks have the same keys. So each key first goes to the rank that its hash picks, which
 * drops the duplicates, and no rank has to hold every rank's copy. */
void lf_team_unite(const lf_interner *mine, lf_interner *all)
{
    size_t ranks = (size_t)lf_team_size();
    lf_buffer *outgoing = lf_team_messages(), message = {0};
    for (size_t i = 0; i < mine->keys.count; i++)
        pack_key(&outgoing[lf_hash(mine->keys.items[i]) % ranks], mine->keys.items[i]);
    lf_team_deliver(outgoing, &message);
    lf_interner picked = {0};
    intern_keys(&message, &picked);
    message.size = 0;
    for (size_t i = 0; i < picked.keys.count; i++)
        pack_key(&message, picked.keys.items[i]);
    lf_team_gather_all(&message);
    intern_keys(&message, all);
    lf_interner_free(&picked);
    lf_buffer_free(&message);
}
