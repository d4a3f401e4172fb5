// Tries a known agent before any task depends on it.
import type { Program } from '../driver.js'
import { installCommand, type KnownAgent } from './agents.js'
import { needsSignIn } from './failures.js'
import { Link } from './link.js'

/** A `fault` means that it cannot work, and a `warning` that it may not. */
export async function checkAgent(
  known: KnownAgent,
  program: Program,
  cwd: string,
  signal: AbortSignal,
): Promise<{ fault?: string; warning?: string }> {
  const signedOut = { fault: `${known.title} is not signed in. ${known.signIn}` }
  const link = new Link({ ...program, cwd })
  try {
    const { agentCapabilities, agentInfo } = await link.initialize(signal)
    // Claude Code opens a session for anybody, and so has to be asked.
    if (!agentCapabilities?.auth?.status)
      await link.setUp(link.agent.request('session/new', { cwd, mcpServers: [] }), signal)
    else if ((await link.setUp(link.agent.request('auth/status', {}), signal)).state === 'unauthenticated')
      return signedOut
    if (agentInfo?.version === known.version) return {}
    const found = `${known.words[0]} has version ${agentInfo?.version ?? 'unknown'}`
    return { warning: `${found}, and Parley was tried with ${known.version}: ${installCommand(known)}` }
  } catch (error) {
    signal.throwIfAborted()
    if (needsSignIn(error)) return signedOut
    const { fault, details } = await link.explain(error)
    return {
      fault: [fault, details, `To install the version that was tried: ${installCommand(known)}`]
        .filter(Boolean)
        .join('\n'),
    }
  } finally {
    await link.end()
  }
}
