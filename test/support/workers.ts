import { startDelegation, withToken } from './delegation.js'

const TURN = 'id attemptId kind token traceparent thread { id attempt } message { content } ask { id }'

/** A worker that speaks the turn protocol by hand. Each turn has `me`, a client with the attempt's token. */
export function worker(agent, name: string) {
  const self = {
    sequence: 0,
    async claim(input = {}) {
      const selection = `turns { ${TURN} } notices { id reason }`
      const claimed = await agent.mutate('claimTurns', { worker: name, sequence: ++self.sequence, ...input }, selection)
      self.notices = claimed.notices
      return claimed.turns.map((turn) => ({ ...turn, me: withToken(agent, turn.token) }))
    },
    notices: [],
    take: async (input = {}) => (await self.claim(input))[0],
    beat: (input = {}) =>
      agent.mutate(
        'sendHeartbeat',
        { worker: name, ...input },
        'version stops { attemptId reason } guidance { attemptId message { id content } }',
      ),
    async finish({ attemptId, id }, ending = {}) {
      const turns = [{ attemptId, turnId: id, ...ending }]
      return (await agent.mutate('finishTurns', { worker: name, turns }, 'turns { kept stop refusal }')).turns[0]
    },
  }
  return self
}

/** Lets time pass in steps, in which these workers go on sending heartbeats. */
export async function passing(clock, seconds: number, ...workers) {
  for (let left = seconds; left > 0; left -= 10) {
    await Promise.all(workers.map((one) => one.beat()))
    await clock.advance(Math.min(left, 10))
  }
}

/** A thread's state, and then each attempt as "number worker outcome". */
export async function standing(client, thread) {
  const { state, attempts } = await client.thread(thread, 'state attempts { number worker outcome }')
  return [state, ...attempts.map(({ number, worker, outcome }) => `${number} ${worker} ${outcome}`)]
}

export async function why(client, { id }) {
  const query = 'query ($id: ID) { waits(filter: { threadId: $id }) { nodes { explanation } } }'
  return (await client.query(query, { id })).waits.nodes[0].explanation
}

/** A delegation that the worker a has claimed, with b connected beside it. */
export async function startAttempt(...options) {
  const started = await startDelegation(...options)
  const [a, b] = [worker(started.coder, 'a'), worker(started.coder, 'b')]
  const turn = await a.take()
  await b.claim()
  return { ...started, a, b, turn }
}

/** Each named worker in turn takes a task, and is not heard from again. */
export async function loseAttempts(agent, clock, ...names: string[]) {
  for (const name of names) {
    await worker(agent, name).take()
    await clock.advance(15)
  }
}
