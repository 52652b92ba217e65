#include "job/labels.h"

#include "model/catalog.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

const char *lf_label_problem(const char *key, const char *value)
{
    enum { MAX_KEY = 64 };
    /* A key names a dataset, and is the left side of --where KEY<VALUE. */
    if (!strspn(key, LETTERS) || key[strspn(key, LETTERS "0123456789.-")] || strlen(key) > MAX_KEY)
        return "a key is a letter or _, then up to 63 letters, digits, _, . or -";
    if (lf_same(key, "name") || lf_same(key, "row"))
        return "the keys 'name' and 'row' are reserved";
    if (!value)
        return NULL;
    if (!*value)
        return "its value is empty";
    if (!lf_is_utf8(lf_span_of(value)))
        return "its value is not UTF-8 text";
    if ((lf_same(key, "processes") || lf_same(key, "threads") || lf_same(key, "workers")) &&
        lf_to_count(value) < 0)
        return "its value must be a positive whole number";
    return NULL;
}

static int by_run(const void *a, const void *b)
{
    return strcmp(((const lf_run_labels *)a)->run, ((const lf_run_labels *)b)->run);
}

static const lf_run_labels *find_run(const lf_labelling *labelling, const char *run)
{
    return labelling->run_count ? bsearch(&(lf_run_labels){.run = run}, labelling->runs,
                                          labelling->run_count, sizeof(lf_run_labels), by_run)
                                : NULL;
}

lf_pairs lf_labels_of_run(const lf_labelling *labelling, lf_arena *arena, const char *run)
{
    lf_pairs labels = labelling->all;
    const lf_run_labels *own = find_run(labelling, run);
    if (own)
        lf_pairs_merge(&labels, arena, own->labels);
    return labels;
}

lf_labelled_run lf_label_run(const lf_labelling *labelling, const lf_stated_run *run,
                             const char *path, lf_arena *arena)
{
    const lf_pairs given = lf_labels_of_run(labelling, arena, run->name);
    return (lf_labelled_run){run->name, given, lf_all_labels(run, path, given, arena),
                             lf_pairs_get(given, "repeat") &&
                                 !lf_pairs_get(labelling->all, "repeat")};
}

void lf_labelling_merge(lf_labelling *labelling, lf_arena *arena, const lf_labelling *over)
{
    lf_pairs_merge(&labelling->all, arena, over->all);
    if (!labelling->run_count && !over->run_count)
        return;
    lf_run_labels *runs =
        lf_arena_alloc(arena, labelling->run_count + over->run_count, sizeof *runs);
    size_t count = 0;
    for (; count < labelling->run_count; count++) {
        runs[count] = labelling->runs[count];
        lf_pairs_merge(&runs[count].labels, arena, lf_labels_of_run(over, arena, runs[count].run));
    }
    for (size_t i = 0; i < over->run_count; i++)
        if (!find_run(labelling, over->runs[i].run))
            runs[count++] = over->runs[i];
    lf_sort(runs, count, sizeof *runs, by_run);
    labelling->runs = runs;
    labelling->run_count = count;
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const lf_pair *)a)->key, ((const lf_pair *)b)->key);
}

static bool read_pairs(const cJSON *object, const char *name, lf_arena *arena, lf_pairs *pairs,
                       lf_error *error)
{
    if (!cJSON_IsObject(object))
        return LF_MISUSE(error, "%s:%d: \"%s\" must be an object such as {\"compiler\": \"gcc\"}",
                         name, lf_json_line(object), object->string);
    *pairs =
        (lf_pairs){lf_arena_alloc(arena, (size_t)cJSON_GetArraySize(object), sizeof(lf_pair)), 0};
    for (const cJSON *item = object->child; item; item = item->next) {
        const char *value = lf_json_scalar(item);
        const char *problem =
            value ? lf_label_problem(item->string, value) : "its value must be a text or a number";
        if (problem)
            return LF_MISUSE(error, "%s:%d: label \"%s\": %s", name, lf_json_line(item),
                             item->string, problem);
        pairs->items[pairs->count++] =
            (lf_pair){lf_arena_text(arena, item->string), lf_arena_text(arena, value)};
    }
    lf_sort(pairs->items, pairs->count, sizeof(lf_pair), by_key);
    return true;
}

bool lf_labelling_from_json(const cJSON *object, const char *name, lf_arena *arena,
                            lf_labelling *labelling, lf_error *error)
{
    const cJSON *labels = cJSON_GetObjectItemCaseSensitive(object, "labels");
    const cJSON *runs = cJSON_GetObjectItemCaseSensitive(object, "runs");
    *labelling = (lf_labelling){0};
    if (labels && !read_pairs(labels, name, arena, &labelling->all, error))
        return false;
    if (!runs)
        return true;
    if (!cJSON_IsObject(runs))
        return LF_MISUSE(error, "%s:%d: \"runs\" must be an object of labels for each run's name",
                         name, lf_json_line(runs));
    labelling->runs =
        lf_arena_alloc(arena, (size_t)cJSON_GetArraySize(runs), sizeof(lf_run_labels));
    for (const cJSON *item = runs->child; item; item = item->next) {
        lf_run_labels *run = &labelling->runs[labelling->run_count++];
        run->run = lf_arena_text(arena, item->string);
        if (!read_pairs(item, name, arena, &run->labels, error))
            return false;
    }
    lf_sort(labelling->runs, labelling->run_count, sizeof(lf_run_labels), by_run);
    return true;
}

static void add_pairs(cJSON *parent, const char *name, lf_pairs pairs)
{
    cJSON *object = lf_json_made(cJSON_AddObjectToObject(parent, name));
    for (size_t i = 0; i < pairs.count; i++)
        lf_json_made(cJSON_AddStringToObject(object, pairs.items[i].key, pairs.items[i].value));
}

const char *lf_labelling_format(const lf_labelling *labelling, lf_arena *arena)
{
    if (!labelling->all.count && !labelling->run_count)
        return "";
    cJSON *root = lf_json_made(cJSON_CreateObject());
    add_pairs(root, "labels", labelling->all);
    cJSON *runs = labelling->run_count ? lf_json_made(cJSON_AddObjectToObject(root, "runs")) : NULL;
    for (size_t i = 0; i < labelling->run_count; i++)
        add_pairs(runs, labelling->runs[i].run, labelling->runs[i].labels);
    const char *text = lf_json_print(arena, root);
    cJSON_Delete(root);
    return text;
}

bool lf_labelling_parse(const char *text, const char *name, lf_arena *arena,
                        lf_labelling *labelling, lf_error *error)
{
    *labelling = (lf_labelling){0};
    if (!*text)
        return true;
    /* We wrote the text, and it has passed its checksum: the plain parser is enough. */
    cJSON *root = cJSON_Parse(text);
    bool ok = root ? lf_labelling_from_json(root, name, arena, labelling, error)
                   : LF_FAIL(error, "%s: the labels of an export cannot be read", name);
    cJSON_Delete(root);
    return ok;
}
