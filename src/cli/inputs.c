#include "cli/inputs.h"

#include "base/file.h"
#include "base/words.h"
#include "input/names.h"
#include "job/job.h"
#include "read/oneview/directory/files.h"
#include "read/read.h"

static bool is_report(const char *path)
{
    lf_places places = {0};
    lf_reader *reader = lf_reader_create(&places);
    bool is = lf_reader_recognises(reader, path);
    lf_reader_destroy(reader);
    lf_places_free(&places);
    return is;
}

static bool is_read_in(const char *directory, const char *name)
{
    lf_file root;
    if (!lf_file_open(&lf_file_system, directory, &root))
        return false;
    lf_experiment_listing listing = {0};
    lf_error ignored;
    bool is_read = false, has_loops = false;
    if (lf_list_experiment(&listing, &root, directory, &ignored)) {
        for (size_t i = 0; i < listing.files.count; i++) {
            lf_file_role role = listing.files.items[i].role;
            is_read |= lf_same(listing.files.items[i].path, name);
            has_loops |= role == LF_ROLE_PAGE || role == LF_ROLE_LPROF || role == LF_ROLE_EXPERT;
        }
    }
    lf_experiment_listing_free(&listing);
    lf_file_close(&root);
    return is_read && has_loops;
}

static bool is_read_in_experiment(const char *path)
{
    enum { DEEPEST = 4 };
    char *real = realpath(path, NULL);
    lf_arena arena = {0};
    const char *directory = real;
    bool is = false;
    for (int depth = 0; real && !is && depth < DEEPEST; depth++) {
        directory = lf_path_directory(&arena, directory);
        is = is_read_in(directory, lf_path_relative(&arena, directory, real));
    }
    lf_arena_free(&arena);
    free(real);
    return is;
}

static bool is_job(const char *path)
{
    enum { LARGEST = 1 << 20 };
    lf_buffer text = {0};
    lf_job job = lf_job_empty();
    lf_error ignored;
    bool is = lf_read_file(path, LARGEST, &text) &&
              lf_job_parse(&job, lf_buffer_span(&text), path, &ignored);
    lf_job_free(&job);
    lf_buffer_free(&text);
    return is;
}

const char *lf_input_kind(const char *path)
{
    if (lf_is_hdf5(path))
        return "an HDF5 file";
    if (is_report(path))
        return lf_has_suffix(lf_without_gz(path), ".cali") ? "a Caliper file" : "a ONE View report";
    if (is_read_in_experiment(path))
        return "part of a ONE View experiment";
    return is_job(path) ? "a job file" : NULL;
}
