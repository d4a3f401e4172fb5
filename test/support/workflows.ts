import { startParley } from './parley.js'

const STAGES =
  'stages(first: 100) { nodes { id name status reason replaced threads(first: 500) { nodes { id title status child { name } } } } }'

/** A server with three agents, on which the admin starts workflows in the run "night". */
export async function startWorkflows() {
  const parley = await startParley()
  const { admin, clock } = parley
  const [planner, coder, judge] = await admin.agents('Planner', 'Coder', 'Judge')
  const agents = { Planner: planner, Coder: coder, Judge: judge }
  const read = async (key = 'night') =>
    (await admin.query(`query ($key: String!) { run(key: $key) { outcome ${STAGES} } }`, { key })).run
  const stages = async (key?) =>
    Object.fromEntries((await read(key)).stages.nodes.filter(({ replaced }) => !replaced).map((one) => [one.name, one]))
  const tasks = async (name, key?) => (await stages(key))[name].threads.nodes
  return {
    parley,
    admin,
    clock,
    planner,
    coder,
    stages,
    tasks,
    outcome: async () => (await read()).outcome,
    statuses: async () => Object.values(await stages()).map(({ name, status }) => `${name} ${status}`),
    start: (definition, inputs?) => admin.mutate('startWorkflow', { name: 'flow', definition, inputs, run: 'night' }),
    /** Ends a stage's active tasks in order, each with its result. An Error fails one. */
    async finish(name, ...results) {
      const active = (await tasks(name)).filter(({ status }) => status === 'ACTIVE')
      for (const [i, result] of results.entries()) {
        const agent = agents[active[i].child.name]
        await (result instanceof Error ? agent.close(active[i], 'FAILED') : agent.send(active[i], 'COMPLETION', result))
      }
    },
  }
}
