// The agents that `--agent` knows by name. None of them is bundled.

export interface KnownAgent {
  title: string
  /** What it calls itself in the protocol. */
  name: string
  /** The command that speaks the protocol. */
  words: [string, ...string[]]
  package: string
  /** The one that was tried. */
  version: string
  signIn: string
}

export const AGENTS = {
  claude: {
    title: 'Claude Code',
    name: '@agentclientprotocol/claude-agent-acp',
    words: ['claude-agent-acp'],
    package: '@agentclientprotocol/claude-agent-acp',
    version: '0.117.1',
    signIn: 'Set ANTHROPIC_API_KEY, or run "claude-agent-acp --cli auth login".',
  },
  codex: {
    title: 'Codex',
    name: '@agentclientprotocol/codex-acp',
    words: ['codex-acp'],
    package: '@agentclientprotocol/codex-acp',
    version: '2.13.0',
    signIn:
      'Run "codex-acp login", or "codex login" if you have Codex itself. Keep its sign-in in a file, not the keyring.',
  },
  gemini: {
    title: 'Gemini CLI',
    name: 'gemini-cli',
    words: ['gemini', '--acp'],
    package: '@google/gemini-cli',
    version: '0.72.0',
    signIn: 'Set GEMINI_API_KEY, or run "gemini" once and sign in.',
  },
  opencode: {
    title: 'OpenCode',
    name: 'OpenCode',
    words: ['opencode', 'acp'],
    package: 'opencode-ai',
    version: '1.19.5',
    signIn: 'Run "opencode auth login".',
  },
} satisfies Record<string, KnownAgent>

export function installCommand(agent: KnownAgent): string {
  return `npm install --global ${agent.package}@${agent.version}`
}
