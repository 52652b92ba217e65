#include "base/permissions.h"

#include "base/memory.h"

#include <errno.h>
#include <linux/limits.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static bool copy_list(const char *name, const char *from, const char *to)
{
    char *wanted = lf_alloc(2, XATTR_SIZE_MAX), *present = wanted + XATTR_SIZE_MAX;
    ssize_t present_size = getxattr(to, name, present, XATTR_SIZE_MAX);
    ssize_t size = getxattr(from, name, wanted, XATTR_SIZE_MAX);
    bool ok = size >= 0 || errno == ENODATA || errno == ENOTSUP;
    if (size > 0 && (size != present_size || memcmp(wanted, present, (size_t)size) != 0))
        ok = setxattr(to, name, wanted, (size_t)size, 0) == 0;
    else if (ok && size <= 0 && present_size > 0) /* inherited from the directory */
        ok = removexattr(to, name) == 0;
    int cause = errno;
    free(wanted);
    errno = cause;
    return ok;
}

bool lf_copy_permissions(const char *from, const char *to, bool *has_group)
{
    struct stat model, copy;
    if (stat(from, &model) != 0 || stat(to, &copy) != 0)
        return false;
    *has_group = chown(to, model.st_uid, model.st_gid) == 0 || copy.st_gid == model.st_gid ||
                 chown(to, (uid_t)-1, model.st_gid) == 0;
    /* Some file systems have no modes, so a failure here must not stop the file being written. */
    (void)chmod(to, model.st_mode & 0777);
    /* ACLs are copied as raw attributes, since libacl knows only POSIX ones, and a client of NFS 4
     * sees only NFS 4 ones. */
    return copy_list("system.posix_acl_access", from, to) && copy_list("system.nfs4_acl", from, to);
}
