import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { Client } from '../support/client.js'
import { cliOf } from '../support/cli.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { isRunning, MAIN, NO_SETTINGS, pidsIn } from '../support/process.js'

/** Runs `parley` on a real terminal, whose shell ends with it and so has SIGHUP sent to its jobs. */
async function onTerminal(prefix: string, args: string, env = {}) {
  const cwd = scratchFolder()
  const read = (name: string) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : '')
  writeFileSync(join(cwd, 'parley'), `echo $$ >> pids; exec '${process.execPath}' '${MAIN}' "$@"`)
  writeFileSync(join(cwd, 'job'), `trap : HUP; ${prefix} sh parley ${args}; echo $? > code`)
  const terminal = spawn('script', ['-qfc', 'echo $$ >> pids; sh job; true', 'screen'], {
    cwd,
    env: { ...process.env, ...NO_SETTINGS, PARLEY_DATA_DIR: 'data', SHELL: '/bin/sh', PORT: '0', TMPDIR: cwd, ...env },
  })
  onTestFinished(() => void terminal.kill('SIGKILL'))
  const [shell, pid] = await pidsIn(cwd, 2)
  onTestFinished(() => void (read('code') || process.kill(pid, 'SIGKILL')))
  const shown = () => read('screen') + read('nohup.out')
  await expect.poll(shown, { timeout: 40_000 }).toContain('is ready')
  const exitCode = async () => {
    await expect.poll(() => read('code')).toContain('\n')
    return Number(read('code'))
  }
  return {
    cwd,
    read,
    shown,
    exitCode,
    stop: () => (process.kill(pid, 'SIGTERM'), exitCode()),
    async hangUp() {
      terminal.kill('SIGKILL')
      await once(terminal, 'exit')
      await expect.poll(() => isRunning(shell)).toBe(false)
    },
  }
}

async function working(prefix: string, program: string) {
  const { url, admin } = await startParley()
  const env = { PARLEY_URL: url, PARLEY_TOKEN: admin.token }
  return { admin, cli: cliOf(admin), ...(await onTerminal(prefix, `work --as Worker -- ${program}`, env)) }
}

describe.runIf(process.platform === 'linux')('when its terminal closes', () => {
  // With setsid it gets no SIGHUP, and goes on writing to the dead terminal.
  test.each(['nohup', 'setsid -w'])('`%s parley work` goes on', async (prefix) => {
    const { cli, hangUp, stop } = await working(prefix, 'tr a-z A-Z')
    await hangUp()
    for (const word of ['one', 'two'])
      expect(await cli.ok('delegate', 'Worker', word, '--wait')).toBe(`${word.toUpperCase()}\n`)
    expect(await stop()).toBe(0)
  })

  test.each(['nohup', 'setsid -w'])('`%s parley serve` goes on', async (prefix) => {
    const { shown, read, hangUp, stop } = await onTerminal(prefix, 'serve --log-level debug')
    const [, url] = /ready at (\S+)/.exec(shown())
    await hangUp()
    const admin = new Client(() => url, read('data/admin-token').trim(), 'admin')
    // Each of these is logged.
    for (const name of ['One', 'Two', 'Three']) await admin.agent(name)
    expect(await cliOf(admin).json('agents')).toHaveLength(3)
    expect(await stop()).toBe(0)
  })

  test('`parley work` stops its program and revokes its token', async () => {
    const { admin, cli, cwd, hangUp, exitCode } = await working('', `sh -c 'echo $$ >> pids; exec sleep 60'`)
    await admin.delegate({ name: 'Worker' }, 'Go')
    const [, , program] = await pidsIn(cwd, 3)
    await hangUp()
    expect([await exitCode(), isRunning(program)]).toEqual([0, false])
    expect(await cli.json('tokens', '--actor', 'Worker')).toMatchObject([{ revokedAt: expect.any(String) }])
  })

  test('`parley serve` stops cleanly', async () => {
    const { hangUp, exitCode } = await onTerminal('', 'serve')
    await hangUp()
    expect(await exitCode()).toBe(0)
  })
})
