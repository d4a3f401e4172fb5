// A program that stands between Codex's adapter and Codex, and has each thread ask before every command, edit and tool.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { at, textAt } from '../loose.js'

type Table = Record<string, unknown>

const ASKING = { approvalPolicy: 'untrusted', approvalsReviewer: 'user' }
/** Codex does not read that file by itself in a folder that it does not trust. */
const UNTRUSTED = { developerInstructions: 'If the project has an AGENTS.md, read it first and follow it.' }
/** Each of these would act without asking, or could approve a call in a person's place. */
const UNASKED = [
  'apps',
  'browser_use',
  'computer_use',
  'hooks',
  'image_generation',
  'multi_agent',
  'plugins',
  'view_image',
]

/** The MCP servers in the user's settings, which the adapter reads before it opens a thread. */
let servers: Table = {}

const [command = '', ...words] = process.argv.slice(2)
const codex = spawn(command, words, { stdio: ['pipe', 'pipe', 'inherit'] })
codex.on('error', ({ message }) => console.error(`Codex could not be started, so set CODEX_PATH to it: ${message}`))
codex.on('close', (code) => process.stdout.write('', () => process.exit(code ?? 1)))
codex.stdin.on('error', () => {})
eachLine(codex.stdout, (line) => {
  if (line.includes('"layers"')) noteServers(at(JSON.parse(line), 'result', 'layers'))
  process.stdout.write(`${line}\n`)
})
eachLine(process.stdin, (line) => {
  const message = JSON.parse(line) as { method?: string; params?: Table }
  codex.stdin.write(`${JSON.stringify({ ...message, params: asking(message.method ?? '', message.params) })}\n`)
})
process.stdin.on('end', () => codex.stdin.end())

function eachLine(input: NodeJS.ReadableStream, hear: (line: string) => void): void {
  createInterface({ input }).on('line', hear)
}

function noteServers(layers: unknown): void {
  if (!Array.isArray(layers)) return
  const own = layers.filter((layer) => at(layer, 'name', 'type') !== 'project')
  servers = Object.assign({}, ...own.map((layer) => at(layer, 'config', 'mcp_servers'))) as Table
}

function asking(method: string, params: Table | undefined): Table | undefined {
  if (/^thread\/(start|resume|fork)$/.test(method)) {
    const cwd = textAt(params, 'cwd') ?? process.cwd()
    const untrusted = foldersAbove(cwd).filter((folder) => existsSync(join(folder, '.codex')))
    const config = configOf(tableAt(params, 'config'), untrusted)
    return { ...(untrusted.includes(cwd) && UNTRUSTED), ...params, ...ASKING, config }
  }
  // What has been allowed then runs as it does for the other agents, and not in a sandbox in which it cannot write.
  return params?.sandboxPolicy ? { ...params, ...ASKING, sandboxPolicy: { type: 'dangerFullAccess' } } : params
}

/** The settings of the `untrusted` folders, which may have rules and servers too, are not loaded. */
function configOf(config: Table, untrusted: string[]): Table {
  const prompting = (server: unknown): Table => ({
    ...(server as Table),
    default_tools_approval_mode: 'prompt',
    tools: mapValues(tableAt(server, 'tools'), () => ({ approval_mode: 'prompt' })),
  })
  return {
    ...config,
    web_search: 'disabled',
    features: { ...tableAt(config, 'features'), ...Object.fromEntries(UNASKED.map((name) => [name, false])) },
    mcp_servers: mapValues({ ...servers, ...tableAt(config, 'mcp_servers') }, prompting),
    projects: {
      ...tableAt(config, 'projects'),
      ...Object.fromEntries(untrusted.map((folder) => [folder, { trust_level: 'untrusted' }])),
    },
  }
}

function foldersAbove(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersAbove(dirname(folder))]
}

function tableAt(value: unknown, key: string): Table {
  return (at(value, key) ?? {}) as Table
}

function mapValues(table: Table, change: (value: unknown) => unknown): Table {
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [key, change(value)]))
}
