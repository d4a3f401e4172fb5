import type { Client } from './client.js'

const STAGE = `id name status reason taskCount quorum completedCount endedCount run { key }
  skippedTasks { index child reason } threads { nodes { id status child { name } } }`

function flatten(stage) {
  return stage && { ...stage, threads: stage.threads.nodes }
}

/** Each of `tasks` is a client, or the fields of a task. */
export async function startStage(owner: Client, name: string, tasks: object[], input = {}) {
  const asTask = (task) => ({ content: `Do the ${name}`, ...(task.token ? { child: task.name } : task) })
  const payload = await owner.mutate('startStage', { name, tasks: tasks.map(asTask), ...input }, `stage { ${STAGE} }`)
  return flatten(payload.stage)
}

export async function readStage(reader: Client, { id }: { id: string }) {
  return flatten((await reader.query(`query ($id: ID!) { stage(id: $id) { ${STAGE} } }`, { id })).stage)
}

export async function waitForStage(waiter: Client, { id }: { id: string }) {
  const query = 'query ($id: ID!) { waitForStage(id: $id) { outcome stage { status } } }'
  return (await waiter.query(query, { id })).waitForStage
}

/** A child's own thread in a stage. */
export async function taskOf(child: Client, stage: { id: string }) {
  return (await readStage(child, stage)).threads[0]
}

export async function completeTask(child: Client, stage: { id: string }, result = 'Done') {
  await child.send(await taskOf(child, stage), 'COMPLETION', result)
}

export async function statusesOf(reader: Client, ...stages: { id: string }[]) {
  return Promise.all(stages.map(async (stage) => (await readStage(reader, stage)).status))
}
