/** What agents' scripts have done to this document. The check must not take that for an edit. */
export const scripting = { ran: false, changedPage: false };
