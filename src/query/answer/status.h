/* How a question ends. */
#ifndef LF_QUERY_ANSWER_STATUS_H
#define LF_QUERY_ANSWER_STATUS_H

/* Every status but LF_ANSWERED comes with an error. */
typedef enum {
    LF_ANSWERED,
    LF_NO_ANSWER,      /* the chosen runs hold none; the error says why, and what to try */
    LF_QUESTION_FAILED /* the request is wrong, or the store is damaged */
} lf_answer_status;

#endif
