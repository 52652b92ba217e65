/* Who may use a file: its owner, group, mode and access control list. */
#ifndef LF_BASE_PERMISSIONS_H
#define LF_BASE_PERMISSIONS_H

#include <stdbool.h>

/* Gives the file `to` the permissions of the file `from`. Only root can keep the owner, and only a
 * member the group: *has_group tells. False, with errno set, if an ACL could not be carried over,
 * since the mode alone would then grant the group what the list granted to single users. */
bool lf_copy_permissions(const char *from, const char *to, bool *has_group);

#endif
