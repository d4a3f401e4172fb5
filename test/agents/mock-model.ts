// A model on loopback that does as a test says, in the dialects of Anthropic, OpenAI and Google.
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

/** One reply: some text, and at most one tool call. */
export interface Move {
  say?: string
  run?: string
  /** A new file. */
  write?: { path: string; text: string }
  /** With the agent's tool for that. Codex has none, and runs a command. */
  read?: string
  /** In the agent's own folder. */
  search?: string
  /** A tool of an MCP server, which is Parley unless another is named. */
  call?: { server?: string; name: string; input: object }
  /** Refuses the request as over the provider's rate limit. */
  limited?: boolean
}

/** What each reply says that it used. */
export const TOKENS = { input: 10_000, cached: 4000, output: 100 }

/** It makes the `moves` in order, and then those that `respond` gives. */
export async function startModel(respond?: (conversation: string) => Move) {
  /** The conversation of each request, as JSON. */
  const heard: string[] = []
  const moves: (Move | (() => Promise<Move>))[] = []
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}))
    const dialect = DIALECTS.find(([path]) => path.test(request.url))?.[1]
    if (!dialect) return response.writeHead(404).end()
    const conversation = JSON.stringify(body.messages ?? body.input ?? body.contents)
    // A request with no tools is a side call, such as for a title.
    const isMain = body.tools?.length > 0
    if (isMain) heard.push(conversation)
    // A limit lasts until the test lifts it, however often the agent tries again.
    const next = (isMain && (moves[0]?.limited ? moves[0] : (moves.shift() ?? respond?.(conversation)))) || {
      say: 'Nothing more.',
    }
    const move = typeof next === 'function' ? await next() : next
    if (move.limited) {
      const error = { type: 'rate_limit_error', code: 'rate_limit_exceeded', message: 'Slow down.' }
      return response
        .writeHead(429, { 'content-type': 'application/json', 'retry-after': '1' })
        .end(JSON.stringify({ error }))
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of dialect(move, body))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    heard,
    moves,
    close: () => void server.close().closeAllConnections(),
  }
}

const DIALECTS = [
  [/\/messages(\?|$)/, messages],
  [/\/responses$/, responses],
  [/:streamGenerateContent/, contents],
] as const

let count = 0
const serverOf = ({ server = 'parley' }) => server

function messages({ say, run, write, read, search, call }: Move, { model, tools }) {
  const isOpenCode = tools?.some(({ name }) => name === 'bash')
  const [name, input] =
    (run && [isOpenCode ? 'bash' : 'Bash', { command: run, description: 'A command' }]) ??
    (write && isOpenCode ? ['write', { filePath: write.path, content: write.text }] : undefined) ??
    (write && ['Write', { file_path: write.path, content: write.text }]) ??
    (read && (isOpenCode ? ['read', { filePath: read }] : ['Read', { file_path: read }])) ??
    (search && (isOpenCode ? ['grep', { pattern: search }] : ['Bash', { command: `grep -r ${search} .` }])) ??
    (call && [isOpenCode ? `${serverOf(call)}_${call.name}` : `mcp__${serverOf(call)}__${call.name}`, call.input]) ??
    []
  const blocks = [
    say && [
      { type: 'text', text: '' },
      { type: 'text_delta', text: say },
    ],
    name && [
      { type: 'tool_use', id: `toolu_${++count}`, name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ],
  ].filter(Boolean)
  const usage = { input_tokens: TOKENS.input - TOKENS.cached, cache_read_input_tokens: TOKENS.cached, output_tokens: 1 }
  return [
    {
      type: 'message_start',
      message: { id: `msg_${++count}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    ...blocks.flatMap(([block, delta], index) => [
      { type: 'content_block_start', index, content_block: block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: name ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: TOKENS.output },
    },
    { type: 'message_stop' },
  ]
}

function responses({
  say,
  read,
  search,
  run = (read && `cat ${read}`) ?? (search && `rg ${search} .`),
  write,
  call,
}: Move) {
  const id = `resp_${++count}`
  const patch = write && `*** Begin Patch\n*** Add File: ${write.path}\n+${write.text.trimEnd()}\n*** End Patch\n`
  const tool = run
    ? { type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd: run }) }
    : patch
      ? { type: 'custom_tool_call', name: 'apply_patch', input: patch }
      : call && {
          type: 'function_call',
          namespace: `mcp__${serverOf(call)}`,
          name: call.name,
          arguments: JSON.stringify(call.input),
        }
  const message = { type: 'message', id: `msg_${count}`, role: 'assistant', content: [] }
  const usage = {
    input_tokens: TOKENS.input,
    input_tokens_details: { cached_tokens: TOKENS.cached },
    output_tokens: TOKENS.output,
    total_tokens: TOKENS.input + TOKENS.output,
  }
  return [
    { type: 'response.created', response: { id } },
    ...(say
      ? [
          { type: 'response.output_item.added', item: message },
          { type: 'response.output_text.delta', item_id: message.id, delta: say },
          { type: 'response.output_item.done', item: { ...message, content: [{ type: 'output_text', text: say }] } },
        ]
      : []),
    ...(tool ? [{ type: 'response.output_item.done', item: { ...tool, call_id: `call_${count}` } }] : []),
    { type: 'response.completed', response: { id, usage } },
  ]
}

function contents({ say, run, write, read, search, call }: Move) {
  const functionCall =
    (run && { name: 'run_shell_command', args: { command: run } }) ??
    (write && { name: 'write_file', args: { file_path: write.path, content: write.text } }) ??
    (read && { name: 'read_file', args: { file_path: read } }) ??
    (search && { name: 'grep_search', args: { pattern: search } }) ??
    (call && { name: `mcp_${serverOf(call)}_${call.name}`, args: call.input })
  const parts = [say && { text: say }, functionCall && { functionCall }].filter(Boolean)
  const usageMetadata = {
    promptTokenCount: TOKENS.input,
    cachedContentTokenCount: TOKENS.cached,
    candidatesTokenCount: TOKENS.output,
    totalTokenCount: TOKENS.input + TOKENS.output,
  }
  return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata }]
}
