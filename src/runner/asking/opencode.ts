import JSON5 from 'json5'
import { at } from '../loose.js'
import type { Asking, Place } from './types.js'

export const OPENCODE_MODE = 'parley'

/** The last rule that matches decides, and those of an agent come after all others. So Parley defines an agent. */
export function openCodeAsking({ program }: Place): Asking {
  const permission = {
    '*': 'ask',
    ...Object.fromEntries(['todowrite', 'skill', 'parley_*'].map((tool) => [tool, 'allow'])),
    // A sub-agent's requests are not passed on, so it would wait for ever.
    task: 'deny',
    question: 'deny',
  }
  const own = JSON5.parse<object>(program.env.OPENCODE_CONFIG_CONTENT || '{}')
  const agent = { ...(at(own, 'agent') as object), [OPENCODE_MODE]: { mode: 'primary', permission } }
  return { env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...own, agent, default_agent: OPENCODE_MODE }) } }
}
