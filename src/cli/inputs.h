/* Telling loopfold's inputs from other files, so that -o overwrites none. */
#ifndef LF_CLI_INPUTS_H
#define LF_CLI_INPUTS_H

/* What kind of input the regular file at `path` is, such as "a job file"; or NULL. It goes by the
 * content, as a store does not know where its inputs have moved. */
const char *lf_input_kind(const char *path);

#endif
