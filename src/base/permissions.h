/* Who may use a file: its owner, group, mode and access control list. */
#ifndef LF_BASE_PERMISSIONS_H
#define LF_BASE_PERMISSIONS_H

#include <stdbool.h>

/* Gives the file `to` the permissions of the file `from`. Only root can keep the owner, and only a
 * member of the group can keep that: *has_group says whether it was kept. Fails, with errno set, if
 * an ACL cannot be copied, since the mode alone would then grant the whole group what the ACL
 * granted to single users. */
bool lf_copy_permissions(const char *from, const char *to, bool *has_group);

#endif
