import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { mutate, Refused, times } from './api.js'
import { Readers, type Request } from './large-readers.js'
import { growThread, startLargeThread, type LargeThread } from './large-threads.js'
import { atMost, figure, peakMiB, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley, type Running } from './servers.js'

const MiB = 2 ** 20
const HEAP_CAP_MIB = 1024
const SCALES = [1, 10]
/** Each reader in a crowd takes several pages, and leaves. A thread is read to its end by one reader alone. */
const SHARE_BYTES = 12 * MiB

function cases(
  large: LargeThread,
  medium: LargeThread,
  scale: number,
): Record<string, (readers: Readers) => Promise<unknown>> {
  const [crowd, idlers] = [10 * scale, 100 * scale]
  const page = (size: string, field = 'content'): Request => ({
    path: '/graphql',
    body: { query: `{ thread(id: "${large.id}") { messages${size} { nodes { ${field} } } } }` },
  })
  const a2a = (method: string): Request => ({
    path: '/a2a/Large',
    body: { jsonrpc: '2.0', id: 1, method, params: { id: large.id } },
  })
  const rest = { path: `/agent_chat/thread/${large.id}` }
  const exported = { path: `/export?thread=${large.id}` }
  const restStream = { path: `/agent_chat/stream/${large.id}` }
  const whole = large.count * large.messageBytes
  const all = `${figure(large.count)} messages of 1 MiB`
  const stalled = (request: Request) => (readers: Readers) => readers.together(idlers, (one) => one.stall(request))
  return {
    [`${crowd} readers of the default page`]: (readers) =>
      readers.together(crowd, (one) => one.page(large, '', SHARE_BYTES / large.messageBytes)),
    [`${crowd} readers of 500 messages of 100 KB`]: (readers) =>
      readers.together(crowd, (one) => one.page(medium, 'first: 500', SHARE_BYTES / medium.messageBytes)),
    [`${crowd} readers of 500 ids`]: (readers) =>
      readers.together(crowd, (one) => one.read(page('(first: 500)', 'id'), 500 * 20)),
    [`${crowd} REST readers`]: (readers) => readers.together(crowd, (one) => one.read(rest, SHARE_BYTES)),
    [`${crowd} exports`]: (readers) => readers.together(crowd, (one) => one.read(exported, SHARE_BYTES)),
    [`${idlers} stalled GraphQL readers`]: stalled(page('(last: 500)')),
    [`${idlers} stalled REST readers`]: stalled(rest),
    [`${idlers} stalled REST streams`]: stalled(restStream),
    [`${idlers} stalled exports`]: stalled(exported),
    [`${idlers} idle A2A streams`]: (readers) =>
      readers.together(idlers, (one) => one.idle(a2a('SubscribeToTask'), 2 * MiB)),
    [`${figure(900 * scale)} acknowledgements of 500 unknown ids`]: async ({ url }) => {
      for (let i = 0; i < 900 * scale; i++) {
        const ids = times(500, (j) => `inb_${`${i}x${j}`.padStart(22, '0')}`)
        await mutate(url, large.token, 'acknowledge', { ids }).catch((error: unknown) => {
          if (!(error instanceof Refused) || error.code !== 'NOT_FOUND') throw error
        })
      }
    },
    [`paging through ${all}`]: (readers) => readers.together(1, (one) => one.page(large, 'first: 500', large.count)),
    [`reading ${all} by REST`]: (readers) => readers.together(1, (one) => one.read(rest, whole)),
    [`exporting ${all}`]: (readers) => readers.together(1, (one) => one.read(exported, whole)),
  }
}

async function liveHeapMiB({ child, log }: Running): Promise<number> {
  child.kill('SIGUSR2')
  for (let tries = 0; tries < 600; tries++, await pause(100)) {
    const found = /^live heap (\d+)$/m.exec(log())
    if (found) return Number(found[1]) / MiB
  }
  throw new Error(`The server did not report its heap: ${log().slice(-2000)}`)
}

/** The largest reads that the limits allow, each on a freshly started server whose heap is capped. */
export async function memory(backend: Backend): Promise<Finding[]> {
  const folder = mkdtempSync(join(tmpdir(), 'parley-bench-'))
  const settings = {
    ...(await backend()),
    PARLEY_DATA_DIR: folder,
    NODE_OPTIONS: `--max-old-space-size=${HEAP_CAP_MIB} --import=./bench/heap-probe.js`,
  }
  async function onServer<T>(use: (server: Running) => Promise<T>): Promise<T> {
    const server = await startParley(settings)
    return use(server).finally(() => server.stop())
  }
  try {
    const { large, medium, tokens } = await onServer(async ({ url }) => {
      const tokens = await Promise.all(
        times(
          100 * Math.max(...SCALES),
          async (i): Promise<string> =>
            (await mutate(url, ADMIN_TOKEN, 'addPerson', { name: `Reader ${i}`, role: 'VIEWER' }, 'token')).token,
        ),
      )
      return {
        large: await startLargeThread(url, 'Large', MiB),
        medium: await startLargeThread(url, 'Medium', 100_000),
        tokens,
      }
    })
    const findings: Finding[] = []
    for (const scale of SCALES) {
      for (const thread of [large, medium]) await growThread(settings, thread, 500 * scale)
      for (const [name, run] of Object.entries(cases(large, medium, scale))) {
        await onServer(async (server) => {
          const readers = new Readers(server.url, tokens)
          try {
            await run(readers)
            const detail = `${figure(await liveHeapMiB(server))} MiB of live heap at the end, ${readers.refusals} refusals`
            findings.push(atMost(`peak memory with ${name}`, peakMiB(server.child), 'MiB', HEAP_CAP_MIB, detail))
          } catch (error) {
            findings.push({
              measure: `peak memory with ${name}`,
              value: String(error),
              target: 'to finish',
              met: false,
            })
          } finally {
            console.error(`${name}: ${findings.at(-1)!.value}`)
            readers.leave()
          }
        })
      }
    }
    return findings
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
