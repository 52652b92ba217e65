#include "study/commands.h"

#include "base/words.h"

#define PLACEHOLDER "<executable>"

static bool is_launcher(lf_span executable)
{
    lf_span name = lf_take_until(&executable, '.'); /* mpirun.mpich, mpiexec.hydra */
    return lf_span_is(name, "mpirun") || lf_span_is(name, "mpiexec") || lf_span_is(name, "srun") ||
           lf_span_is(name, "orterun");
}

/* Returns what follows the executable in a command, or else what follows its first word. */
static lf_span arguments_of(lf_span executable, lf_span command)
{
    for (lf_span rest = command; rest.size;) {
        lf_span word = lf_take_until(&rest, ' ');
        if (lf_span_is(word, PLACEHOLDER) || lf_same_spans(lf_last_component(word), executable))
            return rest;
    }
    (void)lf_take_until(&command, ' ');
    return command;
}

static bool is_option(lf_span word)
{
    return word.size && *word.data == '-';
}

/* A launcher's options may have values, so the program is the first word that is a path and follows
 * no option such as --hostfile. If there is none, it is the first that follows no option at all. */
static bool find_launched(lf_command *it, bool needs_path)
{
    lf_span before = {0};
    for (lf_span rest = it->arguments; rest.size;) {
        lf_span word = lf_take_until(&rest, ' ');
        bool may_be_value = is_option(before) && !memchr(before.data, '=', before.size);
        bool fits = needs_path ? memchr(word.data, '/', word.size) &&
                                     !(may_be_value &&
                                       (lf_contains(before, "file") || lf_contains(before, "dir")))
                               : !may_be_value;
        if (fits && !is_option(word) && !memchr(word.data, '=', word.size)) {
            it->executable = lf_last_component(word);
            it->arguments = rest;
            return true;
        }
        before = word;
    }
    return false;
}

static int32_t ranks_in(lf_span options)
{
    for (lf_span option, number; lf_take_numeric_option(&options, &option, &number);)
        if (lf_span_is(option, "-np") || lf_span_is(option, "-n") || lf_span_is(option, "--np") ||
            lf_span_is(option, "--ntasks"))
            return lf_take_count(&number);
    return -1;
}

lf_command lf_parse_command(const char *executable, const char *command)
{
    lf_command it = {.executable = lf_span_of(executable), .ranks = -1};
    lf_span all = it.arguments = arguments_of(it.executable, lf_span_of(command));
    if (is_launcher(it.executable) && (find_launched(&it, true) || find_launched(&it, false)))
        it.ranks = ranks_in(lf_before(all, all.size - it.arguments.size));
    return it;
}

static size_t trailing_digits(lf_span word)
{
    size_t digits = 0;
    while (digits < word.size && lf_is_digit(word.data[word.size - digits - 1]))
        digits++;
    return digits;
}

bool lf_take_numeric_option(lf_span *arguments, lf_span *option, lf_span *number)
{
    for (lf_span before = lf_span_of(""); arguments->size;) {
        lf_span word = lf_take_until(arguments, ' ');
        size_t start = word.size - trailing_digits(word);
        *number = lf_from(word, start);
        *option = start ? lf_before(word, start) : before;
        bool is_assigned = start && lf_take_suffix(option, "=");
        if (number->size && option->size > 1 && (is_assigned || is_option(*option)))
            return true;
        if (number->size && !start) {
            option->size = 0;
            return true;
        }
        before = word;
    }
    return false;
}
