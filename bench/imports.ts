import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { call, mutate, register } from './api.js'
import { writeCorpus } from './corpus.js'
import { median, peakMiB, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley } from './servers.js'

/** The smaller import. A lower number is for trying the benchmark itself. */
const MESSAGES = Number(process.env.PARLEY_BENCH_MESSAGES ?? 100_000)
const SEND_PAUSE_MS = 20
/** What "about the same memory" allows. */
const MEMORY_RATIO = 1.5

interface Result {
  seconds: number
  fileMiB: number
  serverMiB: number
  clientMiB: number
  /** How long each live send took, in ms, quickest first. */
  sends: number[]
}

/** The built `parley import`, into an empty server in whose workspace an agent keeps sending. */
async function measure(backend: Backend, messages: number): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'parley-bench-'))
  const file = join(folder, 'corpus.jsonl')
  await writeCorpus(file, messages)
  const { url, child: server, stop } = await startParley(await backend())
  let importer: ChildProcess | undefined
  try {
    const token = await register(url, 'Live')
    const task = { child: 'Live', content: 'Keep going' }
    const { thread } = await mutate(url, ADMIN_TOKEN, 'createThread', { task }, 'thread { id }')

    const started = performance.now()
    importer = spawn(process.execPath, ['dist/cli/main.js', 'import', '--strict', '--json', file], {
      cwd: join(import.meta.dirname, '..'),
      env: { PARLEY_URL: url, PARLEY_TOKEN: ADMIN_TOKEN },
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    const output = importer.stdout!.toArray()
    const ended = once(importer, 'exit').then(() => (performance.now() - started) / 1000)
    const sends: number[] = []
    let clientMiB = NaN
    while (importer.exitCode === null && importer.signalCode === null) {
      const sent = performance.now()
      await mutate(url, token, 'sendMessage', { threadId: thread.id, type: 'STATUS', content: 'Still here' })
      sends.push(performance.now() - sent)
      clientMiB = peakMiB(importer) || clientMiB
      await pause(SEND_PAUSE_MS)
    }
    if (importer.exitCode !== 0)
      throw new Error(`parley import ended with ${importer.exitCode ?? importer.signalCode}.`)
    const { loaded } = JSON.parse(Buffer.concat(await output).toString()).records.message
    const { messageCount } = (await call(url, token, `{ thread(id: "${thread.id}") { messageCount } }`)).thread
    if (loaded !== messages || messageCount !== sends.length + 1)
      throw new Error(`${loaded} of ${messages} messages were loaded, and ${messageCount - 1} of ${sends.length} sent.`)
    const fileMiB = statSync(file).size / 2 ** 20
    return { seconds: await ended, fileMiB, serverMiB: peakMiB(server), clientMiB, sends: sends.sort((a, b) => a - b) }
  } finally {
    importer?.kill()
    await stop()
    rmSync(folder, { recursive: true, force: true })
  }
}

export async function imports(backend: Backend): Promise<Finding[]> {
  const small = await measure(backend, MESSAGES)
  const large = await measure(backend, 10 * MESSAGES)
  const [few, many] = [MESSAGES, 10 * MESSAGES].map((count) => count.toLocaleString('en'))
  const memory = (who: string, key: 'serverMiB' | 'clientMiB'): Finding => ({
    measure: `Peak memory of ${who}, importing ${few} and ${many}`,
    value: `${Math.round(small[key])} and ${Math.round(large[key])} MiB`,
    target: `≤ ${MEMORY_RATIO} times as much`,
    met: large[key] <= MEMORY_RATIO * small[key],
  })
  const { sends } = large
  const ms = [median(sends), sends[Math.floor(sends.length * 0.99)]!, sends.at(-1)!].map(Math.round)
  return [
    {
      measure: `parley import of ${few} messages (${Math.round(small.fileMiB)} MiB)`,
      value: `${small.seconds.toFixed(1)} s`,
      target: '< 60 s',
      met: small.seconds < 60,
    },
    {
      measure: `parley import of ${many} messages (${Math.round(large.fileMiB)} MiB)`,
      value: `${large.seconds.toFixed(1)} s, ${(large.seconds / small.seconds).toFixed(1)} times as long`,
      target: '≤ 12 times',
      met: large.seconds <= 12 * small.seconds,
    },
    memory('the server', 'serverMiB'),
    memory('parley import', 'clientMiB'),
    {
      measure: `Live sends in the same workspace while ${many} are imported`,
      value: `${sends.length}, none refused: median ${ms[0]} ms, 99th percentile ${ms[1]} ms, longest ${ms[2]} ms`,
      target: '',
      met: true,
    },
  ]
}
