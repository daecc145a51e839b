/* Which profile a source means: the type behind a short name, or else what the server has on offer. */
#ifndef SOURCE_SERVER_OFFER_H
#define SOURCE_SERVER_OFFER_H

#include "source/server/api.h"

/* `type` gets a new string. Where the user must choose, it fails and fills `choices`. */
bool offer_find_type(const struct server *server, struct interval range, char **type, choice_list *choices,
                     struct error *err);

#endif
