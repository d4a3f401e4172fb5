// Types each guide's `console` examples into a shell, beside a server of its own, as a reader would.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { delimiter, join, resolve } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { systemClock } from '../../src/base/clock.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { atTerminal, HAS_TERMINALS } from '../support/terminal.js'

const read = (page: string) => readFileSync(join('docs', page), 'utf8')
const guides = readdirSync('docs').filter((page) => page.endsWith('.md') && read(page).includes('```console'))

/** A folder in which, as in a checkout, a program can import the SDK and the project's dependencies. */
function readersFolder() {
  const outer = scratchFolder()
  const folder = join(outer, 'reader')
  mkdirSync(join(folder, 'node_modules'), { recursive: true })
  symlinkSync(resolve('node_modules'), join(outer, 'node_modules'))
  symlinkSync(resolve('.'), join(folder, 'node_modules', 'parley-hub'))
  symlinkSync(resolve('dist/cli/main.js'), join(folder, 'parley'))
  return folder
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** Each command, with the lines that are shown after it. A line that starts with `>` and two spaces continues one. */
function stepsIn(text: string) {
  return [...text.matchAll(/```console\n(.*?)```/gs)]
    .flatMap(([, session]) => session.split(/^\$ /m).slice(1))
    .map((step) => step.replaceAll('\n>  ', '\0').trimEnd().split('\n'))
    .map(([command, ...shown]) => ({ command: command.replaceAll('\0', '\n'), shown }))
}

/** Whole lines, in this order, with others allowed between them. An ellipsis stands for any text. */
function patternOf(lines: string[]) {
  const literal = (line: string) => line.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replaceAll('…', '.*')
  return new RegExp(lines.map((line) => `^ *${literal(line)}$`).join('[^]*'), 'm')
}

const ENDED = /\[exit \d+\] in (.*)\.\n/

/** Gives a function that runs one command, and requires its success and the lines that the page shows. */
function openShell(cwd: string, env: Record<string, string>) {
  const shell = spawn('sh', { cwd, env, detached: true, stdio: ['pipe', 'pipe', 'inherit'] })
  let output = ''
  let folder = cwd
  shell.stdout.setEncoding('utf8').on('data', (text) => (output += text))
  onTestFinished(async () => {
    process.kill(-shell.pid)
    await once(shell, 'close')
  })
  return async ({ command, shown }, { skip }) => {
    const prompt = /(\[y\/n\] )y$/im.exec(shown.join('\n'))?.[1]
    if (prompt) {
      skip(!HAS_TERMINALS)
      const terminal = atTerminal(command, { cwd: folder, env: { ...env, NO_COLOR: '1' } })
      await terminal.answer(prompt, 'y\n')
      return expect(await terminal.ended, command).toEqual({ code: 0, screen: expect.stringMatching(patternOf(shown)) })
    }
    output = ''
    shell.stdin.write(`{ ${command}\n} </dev/null 2>&1; printf '\\n[exit %s] in %s.\\n' $? "$PWD"\n`)
    await expect.poll(() => output, { message: command, timeout: 30_000 }).toMatch(ENDED)
    folder = ENDED.exec(output)[1]
    expect(output, command).toContain('[exit 0]')
    await expect.poll(() => output, { message: command }).toMatch(patternOf(shown))
  }
}

test.for(guides)('the example in %s prints what it shows', async (page, { skip }) => {
  const folder = readersFolder()
  const dataDir = join(folder, '.local/share/parley-hub')
  const { url } = await startParley(
    { PARLEY_DATA_DIR: dataDir, PARLEY_ADMIN_TOKEN: '', PARLEY_WEBHOOK_NETWORKS: 'loopback' },
    { clock: systemClock },
  )
  const text = read(page)
    .replace(/\b4100\b/g, String(await freePort()))
    .replaceAll('http://127.0.0.1:4000', url)
  for (const [, program, name] of text.matchAll(/```(?:js|yaml)\n((?:\/\/|#) (\S+)\n.*?)```/gs))
    writeFileSync(join(folder, name), program)

  const steps = stepsIn(text)
  expect(steps.flatMap(({ shown }) => shown)).not.toEqual([])
  const run = openShell(folder, {
    PATH: folder + delimiter + process.env.PATH,
    HOME: folder,
    PARLEY_DATA_DIR: dataDir,
    PARLEY_URL: url,
  })
  for (const step of steps) await run(step, { skip })
})
