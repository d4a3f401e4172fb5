import { PassThrough, Writable } from 'node:stream'
import { expect, onTestFinished } from 'vitest'
import { Exit } from '../../src/cli/terminal/exit.js'
import { run } from '../../src/cli/program.js'
import { scratchFolder } from './parley.js'

/**
 * The `parley` command in this process. It is a promise of its end, with its `output` so far and the ways to type
 * and to press Ctrl-C. Standard input is `input` and then ends; without it, it stays open. Its data folder is "data"
 * in `cwd`, and never the user's own. `person` answers prompts at the controlling terminal, and without one there is none.
 */
export function parley(
  args: string[],
  { env = {}, cwd = scratchFolder(), input = undefined, tty = false, person = undefined } = {},
) {
  const output = { stdout: '', stderr: '' }
  const terminal = tty ? { isTTY: true, columns: 100 } : {}
  const sink = (name: string) =>
    Object.assign(
      new Writable({
        write(chunk, _encoding, done) {
          output[name] += chunk
          done()
        },
      }),
      terminal,
    )
  const stdin = Object.assign(new PassThrough(), terminal)
  if (input !== undefined) stdin.end(input)
  const interruption = new AbortController()
  const io = { stdin, stdout: sink('stdout'), stderr: sink('stderr'), cwd, interruption: () => interruption.signal }
  const ended = run(args, {
    ...io,
    terminal: () => person && { ask: async (prompt) => person(prompt) },
    env: { PATH: process.env.PATH, PARLEY_DATA_DIR: 'data', ...env },
  }).then((code) => ({
    code,
    ...output,
  }))
  const interrupt = () => {
    interruption.abort(new Exit(130))
    return ended
  }
  onTestFinished(async () => void (await interrupt()))
  return Object.assign(ended, {
    output,
    interrupt,
    type: (line: string) => stdin.write(`${line}\n`),
    /** Waits until either stream has shown this. */
    shows: (text: string) => expect.poll(() => output.stdout + output.stderr).toContain(text),
  })
}

/** The command as one actor. `ok` and `json` require success, and give standard output. */
export function cliOf(actor: { url(): string; token: string }, variables = {}) {
  const start = (args: string[], { env = {}, ...options } = {}) =>
    parley(args, { ...options, env: { PARLEY_URL: actor.url(), PARLEY_TOKEN: actor.token, ...variables, ...env } })
  const ok = async (...args: string[]) => {
    const { code, stdout, stderr } = await start(args)
    expect(code, stderr).toBe(0)
    return stdout
  }
  return Object.assign(start, { ok, json: async (...args: string[]) => JSON.parse(await ok(...args, '--json')) })
}
