#include "input/experiment.h"

#include "base/buffer.h"
#include "input/names.h"

void lf_experiment_listing_clear(lf_experiment_listing *listing)
{
    listing->files.count = listing->extras.count = listing->run_folders = 0;
    listing->foreign_entries.count = listing->folders.count = 0;
    lf_arena_reset(&listing->arena);
}

void lf_experiment_listing_add(lf_experiment_listing *listing, const char *path, unsigned role,
                               int32_t owner, bool is_extra)
{
    lf_span plain = lf_without_gz(path);
    const char *name = path[plain.size] ? lf_arena_span(&listing->arena, plain) : path;
    lf_experiment_files *files = is_extra ? &listing->extras : &listing->files;
    LF_PUSH(*files, (lf_experiment_file){.path = path, .name = name, .role = role, .owner = owner});
}

static void pack_files(lf_buffer *message, const lf_experiment_files *files, bool are_extras)
{
    for (size_t i = 0; i < files->count; i++) {
        LF_PACK(message, are_extras);
        LF_PACK(message, files->items[i].role);
        LF_PACK(message, files->items[i].owner);
        lf_pack_text(message, files->items[i].path);
    }
}

void lf_experiment_listing_pack(lf_buffer *message, const lf_experiment_listing *listing)
{
    for (size_t i = 0; i < listing->folders.count; i++)
        lf_pack_text(message, listing->folders.items[i]);
    lf_pack_text(message, "");
    pack_files(message, &listing->files, false);
    pack_files(message, &listing->extras, true);
}

void lf_experiment_listing_unpack(lf_span message, lf_experiment_listing *listing)
{
    lf_experiment_listing_clear(listing);
    for (const char *path; message.size && *(path = lf_unpack_text(&message));)
        LF_PUSH(listing->folders, path);
    while (message.size) {
        lf_experiment_file file;
        bool is_extra;
        LF_UNPACK(&message, is_extra);
        LF_UNPACK(&message, file.role);
        LF_UNPACK(&message, file.owner);
        lf_experiment_listing_add(listing, lf_unpack_text(&message), file.role, file.owner,
                                  is_extra);
    }
}

void lf_experiment_listing_free(lf_experiment_listing *listing)
{
    free(listing->files.items);
    free(listing->extras.items);
    free(listing->foreign_entries.items);
    free(listing->folders.items);
    lf_arena_free(&listing->arena);
}
