// What the flags and a team's file both ask of a remote A2A agent.

/** It works on no files here, and asks for no permission. */
export const NOT_FOR_REMOTE = ['worktree', 'check', 'allow', 'allowAll', 'keepEnv'] as const

export function whyNoAddress(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (!url || !/^https?:$/.test(url.protocol))
    return 'An A2A agent has an address that begins with http:// or https://.'
  return url.username || url.password
    ? 'Leave the password out of the address, and put a token in a variable.'
    : undefined
}
