import { refusal } from './client.js'
import { startParley } from './parley.js'

/** A server on which Architect has just delegated a thread to Coder. `start` is the cursor from before that. */
export async function startDelegation(task = {}, ...options) {
  const parley = await startParley(...options)
  const { admin, clock } = parley
  const [architect, coder] = await admin.agents('Architect', 'Coder')
  const start = await admin.cursor()
  return { parley, admin, clock, architect, coder, start, thread: await architect.delegate(coder, 'Build it', task) }
}

export async function codeOf(call: Promise<unknown>) {
  return (await refusal(call)).code
}

/** The same actor with another token. */
export function withToken(actor, token: string) {
  return new actor.constructor(actor.url, token, actor.name)
}
