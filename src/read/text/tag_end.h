/* Finding where the attributes of an HTML tag end, which is most of the work on a page. */
#ifndef LF_READ_TEXT_TAG_END_H
#define LF_READ_TEXT_TAG_END_H

#include "base/text.h"

/* The offset of the '>' that ends the attributes, else the size. Quotes count only after '='.
 * `may_span` is false only if they have no "colspan". The text's padding is read. */
typedef size_t lf_tag_ender(lf_span text, bool *may_span);

/* Those that this processor runs, from the fastest to the plain one, then NULL. */
lf_tag_ender *const *lf_tag_enders(void);

#endif
