import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { systemClock } from '../../src/base/clock.js'
import { cliOf } from './cli.js'
import { scratchFolder, startParley } from './parley.js'

/** A folder with these files, each of which can be run. */
export function project(files: Record<string, string | Buffer>, cwd = scratchFolder()) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true })
    writeFileSync(join(cwd, name), content, { mode: 0o755 })
  }
  return cwd
}

/** A server, and the admin's command in a project's folder. */
export async function startTeam(cwd: string) {
  const parley = await startParley({}, { clock: systemClock })
  const anywhere = cliOf(parley.admin, { PARLEY_DATA_DIR: scratchFolder() })
  const cli = (args: string[], options = {}) => anywhere(args, { cwd, ...options })
  async function up(options = {}) {
    const running = cli(['up'], options)
    const ended = running.then(({ code, stderr }) => Promise.reject(new Error(`It ended with ${code}: ${stderr}`)))
    await Promise.race([running.shows('The team is ready'), ended])
    return { output: running.output, stop: running.interrupt }
  }
  return { admin: parley.admin, cli, up }
}
