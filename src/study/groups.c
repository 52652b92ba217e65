#include "study/groups.h"

void lf_groups_free(lf_groups *groups)
{
    free(groups->list.items);
    free(groups->warnings.items);
    lf_arena_free(&groups->arena);
    *groups = (lf_groups){0};
}
