import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished } from 'vitest'

/** util-linux's `script` makes the terminal. */
export const HAS_TERMINALS = process.platform === 'linux'

/** Runs a shell command on a real terminal of its own. */
export function atTerminal(command: string, { cwd, env }) {
  const script = spawn('script', ['-qefc', command, '/dev/null'], { cwd, env: { ...env, SHELL: '/bin/sh' } })
  let screen = ''
  let answered = 0
  script.stdout.setEncoding('utf8').on('data', (text) => (screen += text.replaceAll('\r', '')))
  const ended = once(script, 'close').then(([code]) => ({ code, screen }))
  onTestFinished(async () => {
    script.kill('SIGKILL')
    await ended
  })
  return {
    ended,
    /** Types the keys once the prompt has appeared. */
    async answer(prompt: string, keys: string) {
      await expect.poll(() => screen.slice(answered), { timeout: 30_000 }).toContain(prompt)
      answered = screen.length
      script.stdin.write(keys)
    },
  }
}
