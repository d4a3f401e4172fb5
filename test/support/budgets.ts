export const USAGE = 'inputTokens cachedTokens outputTokens cost estimatedCost unpricedTokens steps'
const PAUSE = 'pause { reason explanation ask { id question } }'

export async function spend(agent, { id }, amounts = {}) {
  return (await agent.mutate('reportUsage', { threadId: id, ...amounts }, `thread { usage { ${USAGE} } }`)).thread.usage
}

export function report(agent, { id }, ...steps) {
  return agent.mutate('reportSteps', { threadId: id, steps })
}

export async function stepsOf(client, thread, selection = 'key status') {
  return (await client.thread(thread, `steps(first: 500) { nodes { ${selection} } }`)).steps.nodes
}

export async function pauseOf(client, thread) {
  return (await client.thread(thread, PAUSE)).pause
}

export async function runOf(client, key: string) {
  const selection = `${PAUSE} usage { ${USAGE} } budget { cost tokens steps threads }`
  return (await client.query(`query ($key: String!) { run(key: $key) { ${selection} } }`, { key })).run
}

export async function statesOf(client, ...threads) {
  return Promise.all(threads.map(async (thread) => (await client.thread(thread, 'state')).state))
}

export function decide(person, { ask }, decision = 'APPROVED', answer = '') {
  return person.answer(ask, answer, { decision })
}
