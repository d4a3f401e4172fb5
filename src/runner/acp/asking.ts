// Makes each known agent put all its tool calls to Parley, whatever it would allow by itself or by its user's settings.
import { claudeAsking } from '../asking/claude.js'
import { codexAsking } from '../asking/codex.js'
import { geminiAsking } from '../asking/gemini.js'
import { OPENCODE_MODE, openCodeAsking } from '../asking/opencode.js'
import type { Asking, Place } from '../asking/types.js'
import { AGENTS } from './agents.js'

const WAYS = new Map<string | undefined, (place: Place) => Asking>([
  [AGENTS.claude.name, claudeAsking],
  [AGENTS.codex.name, codexAsking],
  [AGENTS.gemini.name, geminiAsking],
  [AGENTS.opencode.name, openCodeAsking],
])

/** The modes in which OpenCode, Codex, and Claude Code and Gemini CLI leave decisions to their client. */
export const ASKING_MODES = [OPENCODE_MODE, 'read-only', 'default']
/** Codex would otherwise try each command in a sandbox of its own first. */
export const UNRESTRICTED_MODES = ['agent-full-access', ...ASKING_MODES]

/** For the agent that calls itself `name`. OpenCode needs it even where all is allowed, or its sub-agents would hang. */
export function wayToAsk(name: string | undefined, allowsAll: boolean): ((place: Place) => Asking) | undefined {
  return allowsAll && name !== AGENTS.opencode.name ? undefined : WAYS.get(name)
}
