/* The findings of the scene. They are gathered after the screen is drawn, and outlast a look at one of them.
 */
#ifndef UI_WIDGETS_FOUND_H
#define UI_WIDGETS_FOUND_H

#include "command/session.h"
#include "findings/findings.h"

struct found {
    finding_list list; /* until the next are gathered, it may be out of date */
    const struct profile *profile;
    struct query query;
    bool is_known, is_current, has_failed;
    bool is_leaving;       /* a finding's command is about to run */
    struct query followed; /* what it led to */
};

/* Takes note of what the findings should now be about. */
void found_refresh(struct found *found, const struct profile *profile, const struct query *query);
/* Gathers them, unless they are current. */
bool found_need(struct found *found, const struct session *session, struct error *err);
/* Ends the comparison that a finding's command began, if that is what the session still shows. */
bool found_return(struct found *found, struct session *session, struct error *err);

#endif
