// The dashboard in real Chromium, on a large workspace: how fast it opens a long thread, and how it bears a flood.
import { setTimeout as pause } from 'node:timers/promises'
import type { Page } from 'playwright-core'
import { mutate, register, times } from './api.js'
import { openDashboard } from './browser.js'
import { median, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley } from './servers.js'

const THREADS = 10_000
const LONG_THREADS = 5
const MESSAGES = 10_000
const BATCH = 500
const ROUNDS = 3
const RATE = 200
const FLOOD_SECONDS = 10
const TICK_MS = 50

/** About 600 characters of Markdown, near the median of real agents' messages. Every fifth has code. */
function messageText(n: number): string {
  const prose = 'The handler reads the **session** from the cookie, checks it against `store.find`, and renews it. '
  const code = '```ts\nexport async function renew(id: string) {\n  return store.touch(id, { ttl: 3600 })\n}\n```\n\n'
  return `${prose.repeat(5)}\n\n- covered by a test\n- documented\n\n${n % 5 === 0 ? code : ''}Message ${n}.`
}

interface Workspace {
  url: string
  coder: string
  long: string[]
  /** The newest of the short threads, which the list shows. */
  recent: string[]
}

async function fill(url: string): Promise<Workspace> {
  const [architect, coder] = [await register(url, 'Architect'), await register(url, 'Dir-Code')]
  await mutate(url, ADMIN_TOKEN, 'updateWorkspace', { settings: { stallSeconds: 1500 } })
  const delegate = async (count: number, title: string): Promise<string[]> => {
    const tasks = times(count, (i) => ({ child: 'Dir-Code', content: `${title} ${i}` }))
    const { stage } = await mutate(
      url,
      architect,
      'startStage',
      { name: title, tasks },
      'stage { threads(last: 20) { nodes { id } } }',
    )
    return stage.threads.nodes.map(({ id }: { id: string }) => id)
  }
  let recent: string[] = []
  for (let made = 0; made < THREADS; made += BATCH) recent = await delegate(BATCH, 'Task')
  const long = await delegate(LONG_THREADS, 'Long thread')
  for (const threadId of long) {
    for (let sent = 1; sent < MESSAGES; sent += BATCH) {
      const messages = times(Math.min(BATCH, MESSAGES - sent), (i) => ({
        threadId,
        type: 'CHAT',
        content: messageText(sent + i + 1),
      }))
      await mutate(url, coder, 'sendMessages', { messages })
    }
  }
  return { url, coder, long, recent }
}

// What runs in the page is given as text, since the TypeScript loader adds helpers to functions.
const PROBES = `
  window.painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
  window.until = async (holds) => { do await painted(); while (!holds()) }
  window.keyDelays = []
  addEventListener('keydown', async ({ timeStamp }) => { await painted(); keyDelays.push(performance.now() - timeStamp) })`

/** From the click in the list to the frame that shows the thread's last message. */
function switchTo(page: Page, threadId: string): Promise<number> {
  return page.evaluate(`(async () => {
    const started = performance.now()
    const drawn = new Promise((resolve) => {
      const watcher = new MutationObserver(() => {
        if (document.querySelector('[data-sequence="${MESSAGES}"]')) resolve(watcher.disconnect())
      })
      watcher.observe(document.body, { childList: true, subtree: true })
    })
    document.querySelector('main a[href="/threads/${threadId}"]').click()
    await drawn
    await painted()
    return performance.now() - started
  })()`)
}

async function switching(page: Page, { url, long }: Workspace): Promise<Finding> {
  const samples: number[] = []
  for (let round = 0; round < ROUNDS; round++) {
    // Loaded anew, so that no thread is in the page's cache.
    await page.goto(`${url}/threads`)
    for (const id of long) {
      await page.locator(`main a[href="/threads/${id}"]`).waitFor()
      await pause(500)
      samples.push(await switchTo(page, id))
      await page.goBack()
    }
  }
  const [usual, worst] = [median(samples), Math.max(...samples)]
  return {
    measure: `Dashboard: opening a thread of ${MESSAGES} messages, among ${THREADS} threads`,
    value: `median ${usual.toFixed(0)} ms, worst ${worst.toFixed(0)} ms of ${samples.length}`,
    target: '200 ms, and 500 ms at worst',
    met: usual < 200 && worst < 500,
  }
}

/** Half of the events go into the first long thread, and the rest move the progress of threads in the list. */
async function flood({ url, coder, long, recent }: Workspace): Promise<number> {
  const started = performance.now()
  const each = (RATE * TICK_MS) / 1000
  const sends: Promise<unknown>[] = []
  for (let tick = 0; tick < (FLOOD_SECONDS * 1000) / TICK_MS; tick++) {
    await pause(Math.max(0, started + tick * TICK_MS - performance.now()))
    const messages = times(each, (i) =>
      i % 2
        ? { threadId: long[0], type: 'CHAT', content: messageText(tick * each + i) }
        : { threadId: recent[(tick + i) % recent.length], type: 'STATUS', content: 'Working', progress: tick % 100 },
    )
    sends.push(mutate(url, coder, 'sendMessages', { messages }))
  }
  await Promise.all(sends)
  return (sends.length * each * 1000) / (performance.now() - started)
}

async function underFlood(page: Page, workspace: Workspace, view: 'list' | 'thread'): Promise<Finding> {
  const { url, coder, long } = workspace
  await page.goto(view === 'list' ? `${url}/threads` : `${url}/threads/${long[0]}`)
  await page.locator('main [data-row]').first().waitFor()
  if (view === 'thread') await page.getByLabel('Message', { exact: true }).focus()
  let flooding = true
  const flooded = flood(workspace).finally(() => (flooding = false))
  for (let presses = 0; flooding; presses++) {
    await page.keyboard.press(presses % 20 < 10 ? 'j' : 'k')
    await pause(100)
  }
  const rate = await flooded

  const last = `The last word in the ${view}`
  if (view === 'thread') await mutate(url, coder, 'sendMessage', { threadId: long[0], type: 'CHAT', content: last })
  else await mutate(url, coder, 'createThread', { task: { child: 'Architect', content: last } })
  const sent = performance.now()
  await page.evaluate(`until(() => document.querySelector('main').textContent.includes('${last}'))`)
  const lag = performance.now() - sent
  const delays = (await page.evaluate<number[]>('keyDelays')).sort((a, b) => a - b)
  const slow = delays[Math.floor(delays.length * 0.95)] ?? NaN
  return {
    measure: `Dashboard: ${view === 'list' ? 'moving through the list' : 'typing in the thread that gets half of them'}, at ${rate.toFixed(0)} events a second`,
    value: `key to frame: median ${median(delays).toFixed(0)} ms, 95th percentile ${slow.toFixed(0)} ms; ${lag.toFixed(0)} ms behind at the end`,
    target: '200 ms at the 95th percentile, and 2 s behind',
    met: slow < 200 && lag < 2000 && rate > RATE * 0.95,
  }
}

export async function dashboard(backend: Backend): Promise<Finding[]> {
  const server = await startParley(await backend())
  let browser: Awaited<ReturnType<typeof openDashboard>> | undefined
  try {
    const workspace = await fill(server.url)
    const { page } = (browser = await openDashboard(server.url, PROBES))
    return [
      await switching(page, workspace),
      await underFlood(page, workspace, 'list'),
      await underFlood(page, workspace, 'thread'),
    ]
  } finally {
    await browser?.close()
    await server.stop()
  }
}
