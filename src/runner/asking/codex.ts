import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Asking, Place } from './types.js'
import { packageFile } from '../package.js'

const RELAY = pathToFileURL(packageFile('dist/runner/asking/codex-relay.js'))

/** Codex can ask about every command, but its adapter has no mode for that. So the adapter is made to start a relay. */
export function codexAsking({ program: { env, path }, cwd, folder }: Place): Asking {
  const script = join(folder, 'codex')
  const codex = JSON.stringify(env.CODEX_PATH ? [env.CODEX_PATH] : codexOf(path))
  const source = `#!/usr/bin/env node\nprocess.argv.splice(2, 0, ...${codex})\nimport(${JSON.stringify(RELAY)})\n`
  writeFileSync(script, source, { mode: 0o700 })
  const home = resolve(cwd, env.CODEX_HOME || join(env.HOME || homedir(), '.codex'))
  return { env: { CODEX_PATH: script, ...(existsSync(join(home, 'rules')) && { CODEX_HOME: withoutRules(home) }) } }
}

function codexOf(adapter: string): string[] {
  try {
    return [process.execPath, createRequire(realpathSync(adapter)).resolve('@openai/codex/bin/codex.js')]
  } catch {
    // Something else starts the adapter, such as npx, which puts Codex on the PATH.
    return ['codex']
  }
}

/** Its rules allow commands unasked, and no setting turns them off. This home stays, since sessions hold its path. */
function withoutRules(home: string): string {
  const other = join(home, 'parley')
  mkdirSync(other, { recursive: true, mode: 0o700 })
  for (const name of readdirSync(home).filter((name) => name !== 'rules' && name !== 'parley')) {
    try {
      symlinkSync(join(home, name), join(other, name))
    } catch (error) {
      if (!lstatSync(join(other, name), { throwIfNoEntry: false })) throw error
    }
  }
  return other
}
