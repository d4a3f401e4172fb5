import type { Asking } from './types.js'

/** A rule to ask beats every rule to allow and the list of read-only commands. A rule to deny still holds. */
export function claudeAsking(): Asking {
  const settings = {
    permissions: { ask: ['*'] },
    sandbox: { autoAllowBashIfSandboxed: false },
    // Hooks can approve a call, and both they and skills can run commands.
    disableAllHooks: true,
    disableSkillShellExecution: true,
  }
  // Each command then starts in the folder from which its paths are judged.
  return { env: { CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: '1' }, meta: { claudeCode: { options: { settings } } } }
}
