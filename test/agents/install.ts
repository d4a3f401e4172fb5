// Installs the real agents outside the project. They are large, and Claude Code is not free software.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import envPaths from 'env-paths'
import { AGENTS } from '../../src/runner/acp/agents.js'

export const FOLDER = process.env.PARLEY_TEST_AGENTS_DIR ?? envPaths('parley-test-agents', { suffix: '' }).cache
export const NAMES = process.env.PARLEY_TEST_AGENTS?.split(',') ?? ['claude', 'codex']

export function setup() {
  const unknown = NAMES.find((name) => !(name in AGENTS))
  if (unknown) throw new Error(`PARLEY_TEST_AGENTS takes ${Object.keys(AGENTS).join(',')}, and not "${unknown}".`)
  const isInstalled = (agent) => {
    const file = join(FOLDER, 'node_modules', agent.package, 'package.json')
    return existsSync(file) && JSON.parse(readFileSync(file, 'utf8')).version === agent.version
  }
  const missing = NAMES.map((name) => AGENTS[name]).filter((agent) => !isInstalled(agent))
  if (missing.length === 0) return
  mkdirSync(FOLDER, { recursive: true })
  const packages = missing.map((agent) => `${agent.package}@${agent.version}`)
  execFileSync('npm', ['install', '--prefix', FOLDER, '--save-exact', '--no-audit', '--no-fund', ...packages], {
    stdio: 'inherit',
  })
}
