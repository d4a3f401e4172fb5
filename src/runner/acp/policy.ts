// Which tool calls go unasked, and what a person can be offered to allow with one that does not.
import { dirname, isAbsolute, resolve } from 'node:path'
import { textAt } from '../loose.js'
import { commandOf, diffsOf, folderOf, MCP_SERVER, mcpToolOf, pathsOf, type Call } from './calls.js'
import { commandsIn, likeOf, matches, patternsIn, type Pattern } from './commands.js'
import { isOpenIn, realPathOf } from './paths.js'
import { onlyReads } from './reading.js'

export interface Policy {
  cwd: string
  /** Where the task's attachments are, which may be read too. */
  taskFolder: string | undefined
  commands: Pattern[]
  /** What people have allowed for the rest of the task, each as it was offered. */
  likes: string[]
}

/** `like` is missing where nothing wider than this one call can safely be named. */
export type Verdict = 'allowed' | { like?: string }

const RUNNING = 'running '
const ACCESS: Partial<Record<string, 'reading' | 'editing'>> = {
  read: 'reading',
  search: 'reading',
  edit: 'editing',
  delete: 'editing',
  move: 'editing',
}
/** These of Claude Code's tools only load its own tools and skills, or follow what it has started. */
const HARMLESS = ['ToolSearch', 'Skill', 'TaskOutput', 'TaskStop']

export function judge(call: Call, policy: Policy): Verdict {
  const unless = (like: string): Verdict => (policy.likes.includes(like) ? 'allowed' : { like })
  const mcp = mcpToolOf(call)
  if (mcp)
    return mcp.server === MCP_SERVER
      ? 'allowed'
      : unless(`the tool ${JSON.stringify(mcp.tool)} of ${JSON.stringify(mcp.server)}`)
  const command = commandOf(call)
  if (command !== undefined) return judgeCommand(command, call, policy)
  // A sub-agent is of this kind too, and each of its calls is judged in turn.
  if (call.kind === 'think' || HARMLESS.includes(call.name ?? '')) return 'allowed'
  const access = ACCESS[call.kind ?? '']
  if (access) return judgeFiles(access, call, policy)
  const url = call.kind === 'fetch' ? textAt(call.rawInput, 'url') : undefined
  const origin = url && URL.canParse(url) ? new URL(url).origin : 'null'
  return origin === 'null' ? {} : unless(`fetching from ${origin}`)
}

function judgeCommand(line: string, call: Call, { cwd, taskFolder, commands, likes }: Policy): Verdict {
  const isHere = (folder: string): boolean => {
    const real = realPathOf(folder, cwd)
    return real !== undefined && isOpenIn(cwd, real, 'editing')
  }
  const start = folderOf(call) ?? cwd
  const all = isHere(start) ? commandsIn(line) : undefined
  if (!all) return {}
  const granted = likes.flatMap((like) => (like.startsWith(RUNNING) && patternsIn(like.slice(RUNNING.length))) || [])
  const patterns = [...commands, ...granted]
  // A shell may have kept an earlier folder, so only an absolute path says where `cd` leads.
  const staysHere = ([name, to = '', ...rest]: string[]): boolean =>
    name === 'cd' && rest.length === 0 && isAbsolute(to) && isHere(to)
  // A `cd` may fail, so what follows it has to be harmless from either folder.
  const moves = all.filter(([name]) => name === 'cd')
  const folders = [resolve(cwd, start), ...moves.map(([, to = '']) => to)]
  const own = taskFolder ? [cwd, taskFolder] : [cwd]
  const reads = (words: string[]): boolean =>
    moves.every(staysHere) && folders.every((from) => onlyReads(words, from, own))
  const others = all.filter(
    (words) => !staysHere(words) && !patterns.some((pattern) => matches(pattern, words)) && !reads(words),
  )
  return others.length === 0 ? 'allowed' : { like: RUNNING + [...new Set(others.map(likeOf))].join(' && ') }
}

function judgeFiles(access: 'reading' | 'editing', call: Call, { cwd, taskFolder, likes }: Policy): Verdict {
  const stated = pathsOf(call)
  const isOfFolder = stated.length === 0 && call.kind === 'search' && textAt(call.rawInput, 'pattern') !== undefined
  const paths = (isOfFolder ? [cwd] : stated).map((path) => realPathOf(path, cwd))
  if (paths.length === 0 || !paths.every((path) => path !== undefined) || mayReachFurther(call)) return {}
  const own = access === 'reading' && taskFolder ? [cwd, taskFolder] : [cwd]
  const others = paths.filter((path) => !own.some((folder) => isOpenIn(folder, path, access)))
  const likeFor = (path: string): string | undefined =>
    isOpenIn('/', path, access) ? `${access} the files in ${JSON.stringify(dirname(path))}` : undefined
  const missing = [...new Set(others.map(likeFor))].filter((like) => !like || !likes.includes(like))
  return missing.length === 0 ? 'allowed' : { like: missing.length === 1 ? missing[0] : undefined }
}

/** Whether the call may touch a file that is not among its paths. */
function mayReachFurther(call: Call): boolean {
  const globs = call.kind === 'search' ? ['pattern', 'glob'].map((field) => textAt(call.rawInput, field) ?? '') : []
  if (globs.some((glob) => /(^|[{,])[/~]|\.\./.test(glob))) return true
  // Only its diff says where Codex moves a file to, and it leaves out a diff that is very long.
  const described = new Set(diffsOf(call).map(({ path }) => path))
  return call.title === 'Edit files' && described.size < (call.locations?.length ?? 0)
}
