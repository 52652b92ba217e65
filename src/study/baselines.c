#include "study/baselines.h"

#include "study/vocabulary.h"

int lf_baseline_claim(const char *value)
{
    int best = 0;
    for (lf_span rest = lf_span_of(value), word; (word = lf_take_letters(&rest)).size;) {
        bool is_key = rest.size && *rest.data == '=', is_whole = word.data == value && !rest.size;
        int claim = is_key ? 0 : (int)lf_claim_of_word(word);
        best = LF_MAX(best, claim + (claim && is_whole));
    }
    return best;
}
