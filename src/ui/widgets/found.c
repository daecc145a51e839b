#include "ui/widgets/found.h"

void found_refresh(struct found *found, const struct profile *profile, const struct query *query)
{
    struct query wanted = findings_query(query);

    if (found->is_leaving)
        found->followed = wanted;
    found->is_leaving = false;
    if (found->profile == profile &&
        (query_equal(&wanted, &found->query) || query_equal(&wanted, &found->followed)))
        return;
    found->profile = profile;
    found->query = found->followed = wanted;
    found->is_current = found->has_failed = false;
}

bool found_need(struct found *found, const struct session *session, struct error *err)
{
    finding_list list;

    if (found->is_current)
        return true;
    if (!findings_gather(&list, &session->cache, &found->query, err)) {
        found->has_failed = err->kind != ERROR_CANCELLED;
        found->is_known &= !found->has_failed;
        return false;
    }
    findings_free(&found->list);
    found->list = list;
    found->is_known = found->is_current = true;
    return true;
}

bool found_return(struct found *found, struct session *session, struct error *err)
{
    struct settings next = session->settings;
    struct query now = findings_query(&next.query);

    if (!cut_makes_base(&now) || cut_makes_base(&found->query) || !query_equal(&now, &found->followed))
        return true;
    next.query.time = found->query.time;
    next.query.input = found->query.input;
    next.query.base_time = next.query.base_input = "";
    next.query.sample_index = found->query.sample_index;
    found->followed = found->query;
    return session_apply(session, &next, err);
}
