// Tries a known agent before any task depends on it.
import type { Program } from '../driver.js'
import { AGENTS, installCommand, type KnownAgent } from './agents.js'
import { needsSignIn } from './failures.js'
import { Link } from './link.js'

const UNTRUSTED = `Gemini CLI does not trust this folder, so it will not load Parley's tools. Run "gemini" here and trust the folder, or set GEMINI_CLI_TRUST_WORKSPACE=true.`

/** A `fault` means that it cannot work, and `warnings` that it may not work well. */
export async function checkAgent(
  known: KnownAgent,
  program: Program,
  cwd: string,
  signal: AbortSignal,
): Promise<{ fault?: string; warnings?: string[] }> {
  const signedOut = { fault: `${known.title} is not signed in. ${known.signIn}` }
  const link = new Link({ ...program, cwd })
  try {
    const { agentCapabilities, agentInfo } = await link.initialize(signal)
    await link.setUp(link.agent.request('session/new', { cwd, mcpServers: [] }), signal)
    // Claude Code opens a session for anybody, and so has to be asked.
    const status = agentCapabilities?.auth?.status && (await link.setUp(link.agent.request('auth/status', {}), signal))
    if (status?.state === 'unauthenticated') return signedOut
    await link.end()
    const found = `${known.words[0]} has version ${agentInfo?.version ?? 'unknown'}`
    const warnings = [
      agentInfo?.version !== known.version &&
        `${found}, and Parley was tried with ${known.version}: ${installCommand(known)}`,
      known === AGENTS.gemini && link.errors.includes('untrusted folder') && UNTRUSTED,
    ]
    return { warnings: warnings.filter((warning) => warning !== false) }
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
