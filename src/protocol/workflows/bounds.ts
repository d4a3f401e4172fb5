export const MAX_RETRIES = 100
export const MAX_REVIEWERS = 10
export const MAX_STAGES = 100
/** The tasks of one stage of a workflow. */
export const MAX_ITEMS = 500
