#include "cli/options.h"

#include "base/text.h"

#include <stdio.h>

static const lf_option *find_option(const lf_syntax *syntax, const char *word)
{
    for (size_t i = 0; i < syntax->option_count; i++) {
        const lf_option *option = &syntax->options[i];
        if (word[1] == '-' ? lf_span_is((lf_span){word + 2, strcspn(word + 2, "=")}, option->name)
                           : word[1] == option->letter && (option->argument || !word[2]))
            return option;
    }
    return NULL;
}

static bool unknown_option(const lf_syntax *syntax, const char *command, const char *word,
                           lf_error *error)
{
    lf_words names = {0};
    LF_PUSH(names, "help");
    for (size_t i = 0; i < syntax->option_count; i++)
        LF_PUSH(names, syntax->options[i].name);
    char name[64];
    const char *start = word + strspn(word, "-");
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    const char *nearest = lf_nearest(name, names.items, names.count);
    free(names.items);
    if (!nearest)
        return LF_MISUSE(error, "unknown option '%s'. See 'loopfold %s --help'", word, command);
    return LF_MISUSE(error, "unknown option '%s'; did you mean --%s? See 'loopfold %s --help'",
                     word, nearest, command);
}

/* The value that is part of the option's own word, or NULL. */
static const char *attached_value(const char *word)
{
    if (word[1] != '-')
        return word[2] ? word + 2 : NULL;
    const char *equals = strchr(word, '=');
    return equals ? equals + 1 : NULL;
}

static bool receive(const lf_option *option, const char *value, lf_error *error)
{
    if (option->flag && value)
        return LF_MISUSE(error, "--%s takes no value", option->name);
    if (!option->flag && !value)
        return LF_MISUSE(error, "--%s needs a value: %s", option->name, option->argument);
    if (option->value && *option->value)
        return LF_MISUSE(error, "--%s is given twice", option->name);
    if (option->flag)
        *option->flag = true;
    else if (option->value)
        *option->value = value;
    else
        LF_PUSH(*option->values, value);
    return true;
}

bool lf_parse_options(const lf_syntax *syntax, int argc, char **argv, lf_words *operands,
                      bool *help, lf_error *error)
{
    bool only_operands = false, ok = true;
    lf_error later;
    *help = false;
    for (int i = 1; i < argc && !*help; i++) {
        const char *word = argv[i];
        if (only_operands || word[0] != '-' || !word[1]) {
            LF_PUSH(*operands, word);
        } else if (lf_same(word, "--")) {
            only_operands = true;
        } else if (lf_same(word, "--help") || lf_same(word, "-h")) {
            *help = ok;
        } else {
            const lf_option *option = find_option(syntax, word);
            const char *value = attached_value(word);
            if (option && !value && !option->flag && i + 1 < argc)
                value = argv[++i];
            lf_error *mistake = ok ? error : &later;
            ok &= option ? receive(option, value, mistake)
                         : unknown_option(syntax, argv[0], word, mistake);
        }
    }
    return ok;
}

static void print_option(const lf_option *option)
{
    enum { HELP_COLUMN = 28 };
    int used = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    used += printf("--%s %s", option->name, option->argument ? option->argument : "");
    if (used >= HELP_COLUMN) {
        printf("\n");
        used = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - used, "", option->help);
}

void lf_print_help(const lf_syntax *syntax)
{
    printf("Usage: loopfold %s\n\n%s\n\nOptions:\n", syntax->usage, syntax->description);
    for (size_t i = 0; i < syntax->option_count; i++)
        print_option(&syntax->options[i]);
    print_option(&(lf_option){.name = "help", .letter = 'h', .help = "show this help"});
    if (syntax->examples)
        printf("\nExamples:\n%s\n", syntax->examples);
}
