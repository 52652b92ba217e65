#include "store/write/additions.h"

#include "base/file.h"
#include "base/log.h"
#include "store/write/references.h"

typedef struct {
    lf_copies copies;
    const char *store;
    bool is_replaced;
    lf_arena arena;
} copying;

static hid_t must(const copying *state, const char *path, hid_t result)
{
    if (result >= 0)
        return result;
    char cause[256];
    lf_hdf5_cause(cause, sizeof cause);
    lf_fatal("cannot carry over %s of %s: %s", path, state->store, cause);
}

typedef struct {
    copying *state;
    const char *path;
    hid_t to;
} attributes;

static herr_t copy_attribute(hid_t from, const char *name, const H5A_info_t *info, void *context)
{
    (void)info;
    const attributes *of = context;
    hid_t to = of->to;
    htri_t exists = H5Aexists(to, name);
    if (exists)
        return exists < 0 ? -1 : 0;
    LF_PUSH(of->state->copies.list,
            (lf_copied){of->path, of->path, lf_arena_text(&of->state->arena, name)});
    hid_t attribute = H5Aopen(from, name, H5P_DEFAULT), stored = H5Aget_type(attribute);
    hid_t type = H5Tcopy(stored), space = H5Aget_space(attribute), copy = H5I_INVALID_HID;
    hssize_t count = H5Sget_simple_extent_npoints(space);
    void *values = lf_zalloc((size_t)LF_MAX(count, 0), H5Tget_size(type));
    bool ok = count >= 0 && H5Aread(attribute, type, values) >= 0;
    if (ok) {
        copy = H5Acreate2(to, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
        ok = copy >= 0 && H5Awrite(copy, type, values) >= 0;
        ok = (!count || H5Dvlen_reclaim(type, space, H5P_DEFAULT, values) >= 0) && ok;
    }
    free(values);
    hid_t objects[] = {copy, space, type, stored, attribute};
    for (size_t i = 0; i < LF_COUNT(objects); i++)
        lf_release(objects[i]);
    return ok ? 0 : -1;
}

static void copy_attributes(copying *state, const char *path, hid_t from)
{
    attributes of = {state, path, must(state, path, H5Oopen(state->copies.to, path, H5P_DEFAULT))};
    must(state, path, H5Aiterate2(from, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, copy_attribute, &of));
    must(state, path, H5Oclose(of.to));
}

static void copy_link(copying *state, const char *path, const char *name, const H5L_info_t *link)
{
    char *value = lf_arena_alloc(&state->arena, link->u.val_size + 1, 1);
    must(state, path, H5Lget_val(state->copies.from, path, value, link->u.val_size, H5P_DEFAULT));
    must(state, path,
         link->type == H5L_TYPE_SOFT
             ? H5Lcreate_soft(value, state->copies.to, name, H5P_DEFAULT, H5P_DEFAULT)
             : H5Lcreate_ud(state->copies.to, name, link->type, value, link->u.val_size,
                            H5P_DEFAULT, H5P_DEFAULT));
}

static bool is_taken(const copying *state, const char *path)
{
    return must(state, path, H5Lexists(state->copies.to, path, H5P_DEFAULT)) > 0;
}

static void copy_whole(copying *state, const char *path, const H5L_info_t *link)
{
    const char *name = path;
    if (is_taken(state, name) && !state->is_replaced) {
        lf_log_warning("%s of %s is not carried over, as that name is taken", path, state->store);
        return;
    }
    while (is_taken(state, name))
        name = lf_arena_format(&state->arena, "%s_own", name);
    if (name != path)
        lf_log_warning("%s of %s is now %s, as loopfold needs its name", path, state->store, name);
    else if (strchr(path + 1, '/'))
        lf_log_warning("%s of %s is carried over as it is, but the rows beside it may have moved",
                       path, state->store);
    if (link->type != H5L_TYPE_HARD) {
        copy_link(state, path, name, link);
        return;
    }
    must(state, path,
         H5Ocopy(state->copies.from, path, state->copies.to, name, H5P_DEFAULT, H5P_DEFAULT));
    LF_PUSH(state->copies.list, (lf_copied){path, name, NULL});
}

/* Whether an object is as loopfold makes them. */
static bool has_our_marks(const copying *state, const char *path, hid_t object)
{
    H5I_type_t kind = H5Iget_type(object);
    if (kind == H5I_GROUP)
        return must(state, path, H5Aexists(object, "description")) > 0;
    return kind == H5I_DATATYPE || must(state, path, H5Aexists(object, LF_FIRST_CHECKSUM)) > 0 ||
           (lf_ends_with(path, "row") && must(state, path, H5Aexists(object, "CLASS")) > 0);
}

static void copy_from_group(copying *state, const char *path, hid_t group);

static herr_t count_attributes(hid_t group, const char *name, hsize_t *count)
{
#if H5_VERSION_GE(1, 12, 0)
    H5O_info2_t info = {0};
    herr_t result = H5Oget_info_by_name3(group, name, &info, H5O_INFO_NUM_ATTRS, H5P_DEFAULT);
#else
    H5O_info_t info = {0};
    herr_t result = H5Oget_info_by_name2(group, name, &info, H5O_INFO_NUM_ATTRS, H5P_DEFAULT);
#endif
    *count = info.num_attrs;
    return result;
}

/* Whether an object is a column of loopfold's with no added attribute. This saves opening some 400
 * columns in both files, which would be half of what root does alone in an update. */
static bool is_plain_column(const copying *state, const char *path, hid_t group, const char *name)
{
    static const char *const ours[] = {LF_FIRST_CHECKSUM, "DIMENSION_LIST", "description", "units"};
    hsize_t count;
    must(state, path, count_attributes(group, name, &count));
    for (size_t i = 0; count == LF_COUNT(ours) && i < LF_COUNT(ours); i++)
        if (!must(state, path, H5Aexists_by_name(group, name, ours[i], H5P_DEFAULT)))
            return false;
    return count == LF_COUNT(ours);
}

static herr_t find_addition(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    const copying *state = context;
    return !lf_same(name, "row") &&
           (link->type != H5L_TYPE_HARD || !is_plain_column(state, name, group, name));
}

/* Handles a table that only older formats have. Its figures are now elsewhere, so it is dropped,
 * unless the user has added to it. */
static void visit_former_table(copying *state, const char *path, hid_t group,
                               const H5L_info_t *link)
{
    hsize_t attributes_there;
    must(state, path, count_attributes(group, ".", &attributes_there));
    if (attributes_there == 1 &&
        !must(state, path,
              H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, find_addition, state)))
        return;
    lf_log_warning(
        "%s of %s is no longer kept up to date; it is carried over for what you added to it", path,
        state->store);
    copy_whole(state, path, link);
}

/* Copies what the user added at `path`. The new store has all of loopfold's own objects, except
 * perhaps labels, facts and tables of older formats. So any other object that it lacks is the
 * user's. */
static void visit(copying *state, const char *path, const H5L_info_t *link)
{
    if (link->type != H5L_TYPE_HARD) {
        copy_whole(state, path, link);
        return;
    }
    hid_t object = must(state, path, H5Oopen(state->copies.from, path, H5P_DEFAULT));
    bool is_keyed = lf_starts_with(path, "/runs/labels/") || lf_starts_with(path, "/runs/facts/");
    bool exists = is_taken(state, path), is_group = H5Iget_type(object) == H5I_GROUP;
    const lf_schema *table = lf_schema_named(path + 1);
    if (table && table->until && is_group && has_our_marks(state, path, object))
        visit_former_table(state, path, object, link);
    else if (!has_our_marks(state, path, object) || (!exists && (!is_keyed || is_group)))
        copy_whole(state, path, link);
    else if (is_group)
        copy_from_group(state, path, object);
    else if (exists && state->is_replaced)
        copy_attributes(state, path, object);
    lf_release(object);
}

typedef struct {
    copying *state;
    const char *path;
} members;

static herr_t visit_member(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    const members *of = context;
    const char *path = lf_path_join(&of->state->arena, of->path, name);
    if (link->type != H5L_TYPE_HARD || !is_plain_column(of->state, path, group, name) ||
        !is_taken(of->state, path))
        visit(of->state, path, link);
    return 0;
}

static void copy_from_group(copying *state, const char *path, hid_t group)
{
    copy_attributes(state, path, group);
    must(
        state, path,
        H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, visit_member, &(members){state, path}));
}

static void warn_of_user_block(const copying *state)
{
    hsize_t bytes = 0;
    hid_t creation = must(state, "/", H5Fget_create_plist(state->copies.from));
    must(state, "/", H5Pget_userblock(creation, &bytes));
    lf_release(creation);
    if (bytes)
        lf_log_warning("the user block of %s is not carried over; h5jam adds one", state->store);
}

void lf_copy_additions(const lf_target *target, const char *path, bool is_replaced)
{
    copying state = {.copies.to = target->file, .store = path, .is_replaced = is_replaced};
    hid_t access = lf_must(target, H5Pcreate(H5P_FILE_ACCESS));
    lf_must(target, H5Pset_file_locking(access, false, true));
    state.copies.from = must(&state, "/", H5Fopen(path, H5F_ACC_RDONLY, access));
    hid_t root = must(&state, "/", H5Gopen2(state.copies.from, "/", H5P_DEFAULT));
    if (is_replaced)
        warn_of_user_block(&state);
    /* H5Ocopy keeps an object's format, and refuses one that is newer than the file may hold. So
     * the limit is lifted while copying. */
    lf_must(target, H5Fset_libver_bounds(target->file, LF_HDF5_FORMAT, H5F_LIBVER_LATEST));
    copy_from_group(&state, "/", root);
    for (size_t i = 0; i < state.copies.list.count; i++) {
        const lf_copied *copy = &state.copies.list.items[i];
        must(&state, copy->from, lf_redirect_references(&state.copies, copy));
    }
    lf_must(target, H5Fset_libver_bounds(target->file, LF_HDF5_FORMAT, LF_HDF5_FORMAT));
    free(state.copies.list.items);
    lf_release(root);
    lf_release(state.copies.from);
    lf_release(access);
    lf_arena_free(&state.arena);
}
