#include "store/write/references.h"

#include "base/arena.h"

typedef struct {
    const lf_copies *copies;
    hid_t from, to; /* an object and its copy */
} redirecting;

static const char *new_name(const lf_copies *copies, const char *name, lf_arena *arena)
{
    for (size_t i = 0; i < copies->list.count; i++) {
        const lf_copied *it = &copies->list.items[i];
        size_t size = strlen(it->from);
        if (!it->attribute && lf_starts_with(name, it->from) && (!name[size] || name[size] == '/'))
            return lf_arena_format(arena, "%s%s", it->to, name + size);
    }
    return name;
}

static void redirect_one(const lf_copies *copies, H5R_type_t kind, void *value, size_t size)
{
    lf_arena arena = {0};
    size_t room = 1 + (size_t)LF_MAX(H5Rget_name(copies->from, kind, value, NULL, 0), 0);
    char *name = lf_arena_alloc(&arena, room, 1);
    bool is_named = H5Rget_name(copies->from, kind, value, name, room) > 0;
    hid_t region = is_named && kind == H5R_DATASET_REGION ? H5Rget_region(copies->from, kind, value)
                                                          : H5I_INVALID_HID;
    if (!is_named || H5Rcreate(value, copies->to, new_name(copies, name, &arena), kind, region) < 0)
        memset(value, 0, size);
    lf_release(region);
    lf_arena_free(&arena);
}

/* `values` are `count` of `type`, which may nest references to any depth. */
static void redirect_values(const lf_copies *copies, hid_t type, char *values, size_t count)
{
    size_t size = H5Tget_size(type);
    H5T_class_t class = H5Tget_class(type);
    hid_t base = class == H5T_VLEN || class == H5T_ARRAY ? H5Tget_super(type) : H5I_INVALID_HID;
    for (size_t i = 0; i < count; i++) {
        char *value = values + i * size;
        if (H5Tequal(type, H5T_STD_REF_OBJ) > 0) {
            redirect_one(copies, H5R_OBJECT, value, size);
        } else if (H5Tequal(type, H5T_STD_REF_DSETREG) > 0) {
            redirect_one(copies, H5R_DATASET_REGION, value, size);
        } else if (class == H5T_ARRAY) {
            redirect_values(copies, base, value, size / H5Tget_size(base));
        } else if (class == H5T_VLEN) {
            hvl_t list;
            memcpy(&list, value, sizeof list);
            redirect_values(copies, base, list.p, list.len);
        }
        for (int m = 0; class == H5T_COMPOUND && m < H5Tget_nmembers(type); m++) {
            hid_t member = H5Tget_member_type(type, (unsigned)m);
            redirect_values(copies, member, value + H5Tget_member_offset(type, (unsigned)m), 1);
            lf_release(member);
        }
    }
    lf_release(base);
}

/* `from` and `to` are both datasets, or both attributes. */
static herr_t redirect_content(const lf_copies *copies, hid_t from, hid_t to)
{
    bool is_dataset = H5Iget_type(from) == H5I_DATASET;
    hid_t type = is_dataset ? H5Dget_type(from) : H5Aget_type(from);
    hid_t space = is_dataset ? H5Dget_space(from) : H5Aget_space(from);
    hssize_t count = H5Sget_simple_extent_npoints(space);
    bool ok = type >= 0 && count >= 0;
    if (ok && count && H5Tdetect_class(type, H5T_REFERENCE) > 0) {
        char *values = lf_zalloc((size_t)count, H5Tget_size(type));
        ok = (is_dataset ? H5Dread(from, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values)
                         : H5Aread(from, type, values)) >= 0;
        if (ok) {
            redirect_values(copies, type, values, (size_t)count);
            ok = (is_dataset ? H5Dwrite(to, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values)
                             : H5Awrite(to, type, values)) >= 0;
            ok = ok && H5Dvlen_reclaim(type, space, H5P_DEFAULT, values) >= 0;
        }
        free(values);
    }
    lf_release(space);
    lf_release(type);
    return ok ? 0 : -1;
}

static herr_t redirect_attribute(hid_t object, const char *name, const H5A_info_t *info,
                                 void *context)
{
    (void)info;
    const redirecting *state = context;
    hid_t from = H5Aopen(object, name, H5P_DEFAULT), to = H5Aopen(state->to, name, H5P_DEFAULT);
    herr_t result = redirect_content(state->copies, from, to);
    lf_release(to);
    lf_release(from);
    return result;
}

/* Whether an object is a dataset that is not virtual. The cells of a virtual one belong to other
 * datasets, perhaps in files that must not be changed. */
static bool has_own_cells(hid_t object)
{
    if (H5Iget_type(object) != H5I_DATASET)
        return false;
    hid_t properties = H5Dget_create_plist(object);
    bool has = H5Pget_layout(properties) != H5D_VIRTUAL;
    lf_release(properties);
    return has;
}

static herr_t redirect_object(redirecting *state)
{
    if (has_own_cells(state->from) && redirect_content(state->copies, state->from, state->to) < 0)
        return -1;
    return H5Aiterate2(state->from, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, redirect_attribute, state);
}

static herr_t redirect_member(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    if (link->type != H5L_TYPE_HARD)
        return 0;
    const redirecting *outer = context;
    redirecting state = {outer->copies, H5Oopen(group, name, H5P_DEFAULT),
                         H5Oopen(outer->to, name, H5P_DEFAULT)};
    herr_t result = redirect_object(&state);
    lf_release(state.to);
    lf_release(state.from);
    return result;
}

herr_t lf_redirect_references(const lf_copies *copies, const lf_copied *copy)
{
    redirecting state = {copies, H5Oopen(copies->from, copy->from, H5P_DEFAULT),
                         H5Oopen(copies->to, copy->to, H5P_DEFAULT)};
    herr_t result = copy->attribute ? redirect_attribute(state.from, copy->attribute, NULL, &state)
                                    : redirect_object(&state);
    if (result >= 0 && !copy->attribute && H5Iget_type(state.from) == H5I_GROUP)
        result = H5Lvisit(state.from, H5_INDEX_NAME, H5_ITER_NATIVE, redirect_member, &state);
    lf_release(state.to);
    lf_release(state.from);
    return result;
}
