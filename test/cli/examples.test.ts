import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, symlinkSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { scratchFolder, startParley } from '../support/parley.js'

const README = readFileSync('README.md', 'utf8')
const blocks = (language) =>
  [...README.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map(([, text]) => text)

function inBackground(line: string, env) {
  const child = spawn('sh', ['-c', line], { env, detached: true, stdio: 'ignore' })
  onTestFinished(async () => {
    if (child.exitCode !== null) return
    process.kill(-child.pid)
    await once(child, 'exit')
  })
}

test("the README's agent is the example, and has ten lines", () => {
  const example = readFileSync('examples/greeter.js', 'utf8')
  expect(blocks('js')).toContain(example)
  expect(example.trim().split('\n')).toHaveLength(10)
})

test("the README's sessions print what they show, as the admin of the local data folder", async () => {
  const data = scratchFolder()
  const { url } = await startParley({ PARLEY_DATA_DIR: data, PARLEY_ADMIN_TOKEN: '' })
  symlinkSync(resolve('dist/cli/main.js'), join(data, 'parley'))
  const env = { PATH: data + delimiter + process.env.PATH, PARLEY_URL: url, PARLEY_DATA_DIR: data }
  const cli = cliOf({ url: () => url, token: undefined }, env)
  const sessions = blocks('console').filter((text) => text.includes('$ parley delegate'))
  expect(sessions).toHaveLength(2)

  for (const [i, session] of sessions.entries()) {
    const [background, rest] = session.trim().split(/ &\n(?:.* is ready .*\n)?/)
    const [foreground, ...shown] = rest.split('\n')
    inBackground(background.replace(/^\$ /gm, ''), env)
    await expect.poll(() => cli.json('agents'), { interval: 100 }).toHaveLength(i + 1)
    const running = promisify(execFile)('sh', ['-c', foreground.slice(2)], { env })
    running.child.stdin.end(/^Answer: (.*)/m.exec(session)?.[1])
    const { stdout, stderr } = await running
    expect(stdout).toBe(`${shown.at(-1)}\n`)
    expect(stderr).toContain(shown.slice(0, -1).join('\n'))
  }
})
