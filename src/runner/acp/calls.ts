// What an agent's tool call is and does, from the fields in which each agent says so.
import type { ContentBlock, Diff, ToolCallUpdate } from '@agentclientprotocol/sdk/unstable'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { at, textAt } from '../loose.js'

/** All that has been said of one call so far. */
export type Call = ToolCallUpdate

/** The name under which an agent is given Parley's tools. */
export const MCP_SERVER = 'parley'

const PATH_FIELDS = ['file_path', 'filePath', 'filepath', 'notebook_path', 'path', 'source', 'destination']
const DIFF_MS = 200

export function merged(call: Call | undefined, update: Call): Call {
  // OpenCode asks about another folder as a call of no kind, and its requests leave out paths that it has given.
  const isBlank = (name: string, value: unknown): boolean =>
    (name === 'kind' && value === 'other' && !!call?.kind) || (name === 'locations' && update.locations?.length === 0)
  const given = Object.entries(update).filter(([name, value]) => value != null && !isBlank(name, value))
  const inputs = [call?.rawInput, update.rawInput]
  const input = inputs.every((one) => one?.constructor === Object) && {
    rawInput: Object.assign({}, ...inputs) as object,
  }
  return { ...call, ...Object.fromEntries(given), ...input, _meta: { ...call?._meta, ...update._meta } } as Call
}

export function titleOf({ title, name, kind }: Call): string {
  return title?.trim() || name?.trim() || kind || 'A tool'
}

/** Codex reports these as commands, and Gemini CLI by their title alone. */
export function mcpToolOf(call: Call): { server: string; tool: string } | undefined {
  const gemini = at(call._meta, 'gemini-cli', 'mcp')
  const name = call.name ?? (call.kind === 'other' ? call.title : undefined)
  const [server, tool] = at(call._meta, 'is_mcp_tool_call')
    ? [textAt(call.rawInput, 'server'), textAt(call.rawInput, 'tool')]
    : gemini
      ? [textAt(gemini, 'server_name'), textAt(gemini, 'tool_name')]
      : (/^mcp__(.+)__(.+)$/.exec(name ?? '')?.slice(1) ?? [])
  return server && tool ? { server, tool } : undefined
}

/** The shell command. Gemini CLI gives no input, and has the command as the title. */
export function commandOf(call: Call): string | undefined {
  if (mcpToolOf(call) || call.kind === 'other') return undefined
  if (call.rawInput === undefined && call.kind === 'execute') return call.title ?? undefined
  return textAt(call.rawInput, 'command')
}

/** Where a command is to run, if the agent says. Gemini CLI says so before the command's description. */
export function folderOf(call: Call): string | undefined {
  if (call.rawInput === undefined) return /^\[in (.*?)\]( \(| \[|$)/s.exec(outputOf(call) ?? '')?.[1]
  return textAt(call.rawInput, 'cwd') ?? textAt(call.rawInput, 'workdir')
}

export function diffsOf({ content }: Call): Diff[] {
  return content?.filter((part) => part.type === 'diff') ?? []
}

export function pathsOf(call: Call): string[] {
  const stated = [...(call.locations ?? []), ...diffsOf(call)].map(({ path }) => path)
  const given = mcpToolOf(call) ? [] : PATH_FIELDS.flatMap((field) => textAt(call.rawInput, field) ?? [])
  return [...new Set([...stated, ...given])]
}

/** The command, the diff or else the arguments, and the language that this is in. */
export function inputOf(call: Call): { text: string; language: 'sh' | 'diff' | 'json' } | undefined {
  const command = commandOf(call)
  if (command !== undefined) return { text: command, language: 'sh' }
  const diffs = diffsOf(call)
  if (diffs.length > 0) return { text: diffs.map(patchOf).join(''), language: 'diff' }
  const text = JSON.stringify(call.rawInput ?? {}, null, 2)
  return text === '{}' ? undefined : { text, language: 'json' }
}

function patchOf({ path, oldText, newText }: Diff): string {
  const between = (before: string, after: string): string | undefined =>
    createTwoFilesPatch(oldText == null ? '/dev/null' : path, path, before, after, undefined, undefined, {
      context: 3,
      timeout: DIFF_MS,
      headerOptions: FILE_HEADERS_ONLY,
    })
  const marked = (mark: string, text: string): string => text.replace(/^(?=[^])/gm, mark).replace(/[^\n]$/, '$&\n')
  // Two long texts with little in common take too long to compare.
  return (
    between(oldText ?? '', newText) ?? `--- ${path}\n+++ ${path}\n${marked('-', oldText ?? '')}${marked('+', newText)}`
  )
}

export function outputOf({ content, rawOutput }: Call): string | undefined {
  // Claude Code puts the same text into a code fence in `content`.
  if (typeof rawOutput === 'string') return rawOutput
  const texts = content?.flatMap((part) => (part.type === 'content' ? textOf(part.content) : [])) ?? []
  return texts.length > 0 ? texts.join('\n') : rawOutput == null ? undefined : JSON.stringify(rawOutput, null, 2)
}

export function textOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text
  if (block.type === 'resource_link') return block.uri
  return block.type === 'resource' && 'text' in block.resource ? block.resource.text : `[${block.type}]`
}
