/* Finding where the attributes of an HTML tag end, which is most of the work on a page. */
#ifndef LF_READ_TEXT_TAG_END_H
#define LF_READ_TEXT_TAG_END_H

#include "base/text.h"

/* Returns the offset of the '>' that ends the attributes, or the text's size if none does. Quotes
 * count only after '='. `may_span` is set to false only if the attributes have no "colspan". It may
 * read the text's padding. */
typedef size_t lf_tag_ender(lf_span text, bool *may_span);

/* The versions that this processor can run, from the fastest to the plain one, then NULL. */
lf_tag_ender *const *lf_tag_enders(void);

#endif
