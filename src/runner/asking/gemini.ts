import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import JSON5 from 'json5'
import { at } from '../loose.js'
import type { Asking, Place } from './types.js'

/** These touch only its own notes and manual. */
const HARMLESS = ['write_todos', 'update_topic', 'get_internal_docs']
/** A request would not say where these look. They stay inside its folder, unless its settings include others. */
const SEARCHING = ['glob', 'grep_search', 'list_directory']

/** A policy of the highest priority. Both flags are given, since a machine's own policies turn the first off. */
export function geminiAsking(place: Place): Asking {
  const settings = settingsOf(place)
  const searchesOthers = settings.some((one) => at(one, 'context', 'includeDirectories', '0'))
  // No policy makes it ask before it uses a server that it trusts.
  const trusted = settings
    .flatMap((one) => Object.entries(at(one, 'mcpServers') ?? {}))
    .flatMap(([name, server]) => (at(server, 'trust') ? [name] : []))
  const rules = [
    { toolName: '*', decision: 'ask_user', priority: 996 },
    // Only a rule with a pattern holds for the commands that it takes to be safe.
    { toolName: 'run_shell_command', argsPattern: '.', decision: 'ask_user', priority: 997 },
    { toolName: HARMLESS, decision: 'allow', priority: 998 },
    { toolName: SEARCHING, decision: searchesOthers ? 'deny' : 'allow', priority: 998 },
    // The requests of a sub-agent are not passed on.
    { toolName: 'invoke_agent', decision: 'deny', priority: 999 },
    ...trusted.map((mcpName) => ({ toolName: '*', mcpName, decision: 'deny', priority: 999 })),
  ]
  const table = (rule: object): string[] => [
    '[[rule]]',
    ...Object.entries(rule).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
  ]
  const file = join(place.folder, 'gemini-policy.toml')
  writeFileSync(file, rules.flatMap(table).join('\n'))
  return { flags: ['--admin-policy', file, '--policy', file] }
}

function settingsOf({ program: { env }, cwd }: Place): unknown[] {
  return [env.GEMINI_CLI_HOME || env.HOME || homedir(), cwd]
    .map((folder) => join(folder, '.gemini', 'settings.json'))
    .filter(existsSync)
    .map((file) => JSON5.parse<unknown>(readFileSync(file, 'utf8').trim() || '{}'))
}
