import { call, mutate, register, times, type Data } from './api.js'
import { atMost, figure, median, milliseconds, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley } from './servers.js'

const ROUNDS = 5
const AT_ONCE = 10

const DEFINITION = {
  stages: {
    plan: { agent: 'Worker', task: 'Plan', outputSchema: { type: 'array' } },
    build: { needs: ['plan'], each: 'stages.plan.output', agent: 'Worker', task: 'Build {{ item }}' },
    report: { needs: ['build'], agent: 'Worker', task: '{{ stages.build.result }}' },
  },
}

/** The time for each item of a workflow's stage, from the result that lists them to the start of the next stage. */
export async function workflows(backend: Backend): Promise<Finding[]> {
  const server = await startParley(await backend())
  const { url } = server
  try {
    const token = await register(url, 'Worker')
    const worker = 'bench'
    const claim = async (): Promise<Data[]> =>
      (await mutate(url, token, 'claimTurns', { worker, first: AT_ONCE }, 'turns { turnId: id attemptId }')).turns
    const finish = (turns: Data[], reply: string): Promise<unknown> =>
      mutate(url, token, 'finishTurns', { worker, turns: turns.map((turn) => ({ ...turn, reply })) })

    async function msAnItem(count: number): Promise<number> {
      const input = { name: 'bench', definition: DEFINITION }
      const { run } = await mutate(url, ADMIN_TOKEN, 'startWorkflow', input, 'run { key }')
      const planning = await claim()
      const ms = await milliseconds(async () => {
        await finish(planning, JSON.stringify(times(count, (i) => `part ${i}`)))
        for (let done = 0; done < count; done += AT_ONCE) await finish(await claim(), 'Built')
      })
      await finish(await claim(), 'Reported')
      const { outcome } = (await call(url, ADMIN_TOKEN, 'query ($key: String!) { run(key: $key) { outcome } }', run))
        .run
      if (outcome !== 'SUCCEEDED') throw new Error(`A run of ${count} items has the outcome ${outcome}.`)
      return ms / count
    }

    await msAnItem(500)
    const pairs: [number, number][] = []
    for (let i = 0; i < ROUNDS; i++) pairs.push([await msAnItem(50), await msAnItem(500)])
    const [small, large] = [median(pairs.map(([ms]) => ms)), median(pairs.map(([, ms]) => ms))]
    const detail = `${figure(large)} ms, ${figure(small)} ms`
    return [atMost('an item of a stage of 500, against one of 50', large / small, 'times', 1.1, detail)]
  } finally {
    await server.stop()
  }
}
