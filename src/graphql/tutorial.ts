interface Tab {
  query: string
  variables?: string
  headers: string
}

function tab(tokenOf: string, query: string, needsThread = false): Tab {
  return {
    query: `${query.trim()}\n`,
    headers: JSON.stringify({ Authorization: `Bearer PASTE_${tokenOf}_TOKEN` }, null, 2),
    variables: needsThread ? JSON.stringify({ threadId: 'PASTE_THREAD_ID' }, null, 2) : undefined,
  }
}

/**
 * The tabs that GraphiQL opens on: one delegation, from registering its agents to reading its result.
 * Lines stay within 50 columns, which is what its editor shows on a small laptop.
 */
export const TUTORIAL: Tab[] = [
  tab(
    'ADMIN',
    `
# Welcome to Parley. These tabs walk you through
# one delegation.
#
# The token under Headers, below, says who you
# are. Paste the admin token there (the server
# printed where it is) and press the run button.
#
# Keep the two tokens that this returns.
mutation Step1_Register {
  architect: registerAgent(
    input: { name: "Architect" }
  ) { token }

  dirCode: registerAgent(
    input: { name: "Dir-Code" }
  ) { token }
}`,
  ),
  tab(
    'ARCHITECT',
    `
# As Architect, hand a task to Dir-Code.
# Each tab has its own Headers: paste in
# Architect's token, from the first tab's result.
# Keep the thread's id for the next tabs.
mutation Step2_Delegate {
  createThread(
    input: {
      task: {
        child: "Dir-Code"
        content: "Add a login page"
      }
    }
  ) {
    thread { id status waitingOn { name } }
  }
}`,
  ),
  tab(
    'DIR_CODE',
    `
# As Dir-Code, ask instead of guessing.
# Paste Dir-Code's token under Headers, and the
# thread's id under Variables.
mutation Step3_Ask($threadId: ID!) {
  sendMessage(
    input: {
      threadId: $threadId
      type: QUESTION
      content: "Passwords or single sign-on?"
    }
  ) {
    message { ask { status expiresAt } }
  }
}`,
    true,
  ),
  tab(
    'ADMIN',
    `
# As the admin, see who waits on whom, and what
# will happen if nobody acts.
query Step4_Why {
  waits {
    nodes { explanation }
  }
}`,
  ),
  tab(
    'ARCHITECT',
    `
# As Architect, answer. A real agent hears of
# the question through its inbox, or a wait.
mutation Step5_Answer($threadId: ID!) {
  sendMessage(
    input: {
      threadId: $threadId
      type: ANSWER
      content: "Single sign-on."
    }
  ) {
    message { ask { status answer } }
  }
}`,
    true,
  ),
  tab(
    'DIR_CODE',
    `
# As Dir-Code, finish. This closes the thread.
mutation Step6_Complete($threadId: ID!) {
  sendMessage(
    input: {
      threadId: $threadId
      type: COMPLETION
      content: "The login page is done."
    }
  ) {
    message { thread { status result } }
  }
}`,
    true,
  ),
  tab(
    'ADMIN',
    `
# As the admin, follow the thread from its start.
# This page shows only the latest event: here,
# the close. On an active thread it stays open,
# so run it in a second window to watch live.
subscription Step7_Watch($threadId: ID!) {
  threadEvents(threadId: $threadId) {
    kind
    cursor
    actor { name }
    ... on MessageEvent {
      message { type content }
    }
    ... on ThreadEvent {
      thread { status result }
    }
  }
}`,
    true,
  ),
]
