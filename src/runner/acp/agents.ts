// The agents that `--agent` knows by name. None of them is bundled.

export interface KnownAgent {
  title: string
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
    words: ['claude-agent-acp'],
    package: '@agentclientprotocol/claude-agent-acp',
    version: '0.117.1',
    signIn: 'Set ANTHROPIC_API_KEY, or run "claude-agent-acp --cli auth login".',
  },
  codex: {
    title: 'Codex',
    words: ['codex-acp'],
    package: '@agentclientprotocol/codex-acp',
    version: '2.13.0',
    signIn: 'Run "codex-acp login", or "codex login" if you have Codex itself.',
  },
  gemini: {
    title: 'Gemini CLI',
    words: ['gemini', '--acp'],
    package: '@google/gemini-cli',
    version: '0.72.0',
    signIn: 'Set GEMINI_API_KEY, or run "gemini" once and sign in.',
  },
  opencode: {
    title: 'OpenCode',
    words: ['opencode', 'acp'],
    package: 'opencode-ai',
    version: '1.19.5',
    signIn: 'Run "opencode auth login".',
  },
} satisfies Record<string, KnownAgent>

export function installCommand(agent: KnownAgent): string {
  return `npm install --global ${agent.package}@${agent.version}`
}

/** OpenCode has no mode that asks, and takes its rules from a variable. */
export const ASKING_VARIABLES = {
  OPENCODE_PERMISSION: JSON.stringify({
    '*': 'ask',
    read: { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask', '*admin-token': 'ask', '*parley.db*': 'ask' },
    ...Object.fromEntries(['glob', 'grep', 'list', 'todowrite', 'parley_*'].map((tool) => [tool, 'allow'])),
    // A sub-agent's requests are not passed on, so it would wait for ever.
    task: 'deny',
    question: 'deny',
  }),
}

/** The modes in which Codex, and Claude Code and Gemini CLI, leave each decision to their client. */
export const ASKING_MODES = ['read-only', 'default']
/** Codex would otherwise try each command in a sandbox of its own first. */
export const UNRESTRICTED_MODES = ['agent-full-access', ...ASKING_MODES]
