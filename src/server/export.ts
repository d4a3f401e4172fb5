import type { IncomingMessage, ServerResponse } from 'node:http'
import { invalid, quote } from '../base/errors.js'
import { WrongMethod } from '../base/http.js'
import { admit } from '../doors/admit.js'
import { holdMemory } from '../doors/memory.js'
import { writeAndWait } from '../doors/sse.js'
import { EXPORT_BYTES, EXPORT_FORMATS, openExport, type ExportInput } from '../features/records/export.js'
import type { Services } from '../services/services.js'

const PARAMETERS = ['thread', 'run', 'format', 'since']
const TIME = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/

/** A misspelt parameter is refused, since ignoring it would export the whole workspace. */
function inputOf({ searchParams }: URL): ExportInput {
  for (const name of searchParams.keys()) {
    if (!PARAMETERS.includes(name)) throw invalid(`An export takes ${PARAMETERS.join(', ')}, and not ${quote(name)}.`)
    if (searchParams.getAll(name).length > 1) throw invalid(`${name} is given twice. Give it once.`)
  }
  const given = searchParams.get('format') ?? 'jsonl'
  const format = EXPORT_FORMATS.find((one) => one === given)
  if (!format) throw invalid(`format must be one of ${EXPORT_FORMATS.join(', ')}, not ${quote(given)}.`)
  const since = searchParams.get('since')
  if (since !== null && (!TIME.test(since) || Number.isNaN(Date.parse(since))))
    throw invalid(`since must be a time such as 2026-02-22T10:00:00Z, not ${quote(since)}.`)
  return {
    format,
    thread: searchParams.get('thread'),
    run: searchParams.get('run'),
    since: since === null ? null : new Date(since),
  }
}

function fileNameOf({ format, thread, run }: ExportInput, workspace: string): string {
  if (format !== 'jsonl' && format !== 'markdown') return `${format}.jsonl`
  const subject = (thread ?? run ?? workspace).replace(/[^\w-]+/g, '-').slice(0, 80)
  return `parley-${subject}.${format === 'markdown' ? 'md' : 'jsonl'}`
}

/** A fault after the first byte breaks the connection, so that no client takes the part for the whole. */
export async function serve(services: Services, req: IncomingMessage, res: ServerResponse, url: URL): Promise<void> {
  if (req.method !== 'GET') throw new WrongMethod('GET')
  const call = await admit(services, req, res)
  const input = inputOf(url)
  // It keeps its pages between pieces, so it counts even while it lets other reads have their turn.
  const hold = (): Promise<() => void> => holdMemory(call, res, EXPORT_BYTES, { held: EXPORT_BYTES })
  let release = await hold()
  const pieces = await openExport(call, input)
  res.writeHead(200, {
    'content-type': `${input.format === 'markdown' ? 'text/markdown' : 'application/x-ndjson'}; charset=utf-8`,
    'content-disposition': `attachment; filename="${fileNameOf(input, call.caller.workspaceName)}"`,
    'content-security-policy': "default-src 'none'; sandbox",
    'x-content-type-options': 'nosniff',
    'cache-control': 'private, no-store',
  })
  for await (const piece of pieces) {
    await writeAndWait(res, piece)
    release()
    release = await hold()
  }
  res.end()
}
