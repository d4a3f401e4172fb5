// Made-up history for benchmarks, the same on every run. Words follow Zipf's law, as in real text, and one thread in
// ten is in Korean. Half of the messages are under 250 characters, and one in a hundred is about 3,000 or more.
import { createWriteStream } from 'node:fs'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import type { MessageRecord, ParleyRecord } from '../src/protocol/records.js'
import { mutate } from './api.js'
import { ADMIN_TOKEN } from './servers.js'

const ENGLISH = `the to and a of in is it for that with this on we not be test should error file build change user data
  request review server fix add run check return value code function service deploy database query cache schema token
  timeout retry queue branch merge release migration index latency payment checkout order invoice session login config
  client endpoint response header handler worker thread module package version rollback coverage security budget`.split(
  /\s+/,
)
const KOREAN = `배송 시장 규모 결제 주문 검토 오류 배포 서버 테스트 사용자 데이터 변경 요청 확인 보안 일정 가격`.split(
  ' ',
)
const PARTICLES = ['', '', '은', '를', '의', '에서', '이', '입니다']
const SYLLABLES = [...'bdfgklmnprstvz'].flatMap((consonant) => [...'aeiou'].map((vowel) => consonant + vowel))
const VOCABULARY = 100_000
const START = Date.UTC(2025, 0, 1)
const SPAN_MS = 365 * 86_400_000

export const AGENTS = Array.from({ length: 40 }, (_, i) => `Corpus ${i + 1}`)

/** The word of that rank: 0 is in most messages, 1,000 in about one of 200, and 50,000 in about one of 10,000. */
export function word(rank: number): string {
  if (rank < ENGLISH.length) return ENGLISH[rank]!
  let made = ''
  for (let n = rank; n > 0; n = Math.floor(n / SYLLABLES.length)) made += SYLLABLES[n % SYLLABLES.length]
  return made
}

/** As `word`. In a message it may have a particle joined to its end. */
export function koreanWord(rank: number): string {
  const syllable = (n: number): string => String.fromCharCode(0xac00 + 28 * (n % 399))
  return KOREAN[rank] ?? syllable(rank) + syllable(Math.floor(rank / 399) + 7 * rank)
}

/** Closed delegations with exactly this many messages, about ten each, spread over 2025. */
export function* corpus(messages: number): Generator<ParleyRecord> {
  let state = 1
  const random = (): number => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32
  const pick = <T>(list: T[]): T => list[Math.floor(random() * list.length)]!
  const rank = (): number => Math.floor(VOCABULARY ** random()) - 1
  function text(korean: boolean): string {
    const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
    const length = Math.min(5000, Math.ceil(40 * Math.exp(1.1 * normal)))
    return Array.from({ length }, () => (korean ? koreanWord(rank()) + pick(PARTICLES) : word(rank()))).join(' ')
  }

  for (let made = 0, n = 0; made < messages; n++) {
    const count = Math.min(messages - made, 2 + Math.floor(random() * 17))
    const at = (step: number): string => new Date(START + (made / messages) * SPAN_MS + step * 20_000).toISOString()
    const korean = n % 10 === 9
    const [parent, child] = [pick(AGENTS.slice(0, 8)), pick(AGENTS.slice(8))]
    const thread = { sourceId: `thread-${n}`, createdAt: at(0) }
    const contents = Array.from({ length: count }, () => text(korean))
    const completed = random() < 0.85
    yield {
      record: 'thread',
      ...thread,
      run: `corpus-${Math.floor(n / 25)}`,
      title: contents[0]!.slice(0, 200),
      parent,
      child,
      status: completed ? 'COMPLETED' : pick(['FAILED', 'TIMEOUT', 'ABANDONED'] as const),
      result: completed ? contents.at(-1) : undefined,
      completedAt: at(count),
    }
    const asking = count > 3 && random() < 0.4
    const ask = { sourceId: `ask-${n}`, createdAt: at(1) }
    for (const [i, content] of contents.entries()) {
      let type: MessageRecord['type'] = i % 2 ? 'STATUS' : 'CHAT'
      if (i === 0) type = 'DELEGATION'
      else if (asking && i <= 2) type = i === 1 ? 'QUESTION' : 'ANSWER'
      else if (completed && i === count - 1) type = 'COMPLETION'
      const [from, to] = ['DELEGATION', 'ANSWER', 'CHAT'].includes(type) ? [parent, child] : [child, parent]
      const message = { sourceId: String(i), createdAt: at(i) }
      yield { record: 'message', ...message, thread, from, to, type, content, ...(type === 'ANSWER' && { ask }) }
      if (type !== 'QUESTION') continue
      const outcome = { answer: contents[2], resolvedAt: at(2) }
      yield { record: 'question', ...ask, thread, message, from, to, question: content, ...outcome }
    }
    made += count
  }
}

/** Saves the corpus as an export. */
export async function writeCorpus(path: string, messages: number): Promise<void> {
  function* lines(): Generator<string> {
    let count = 0
    yield `${JSON.stringify({ record: 'header', format: 'parley', version: 1 })}\n`
    for (const record of corpus(messages)) {
      yield `${JSON.stringify(record)}\n`
      count++
    }
    yield `${JSON.stringify({ record: 'end', count })}\n`
  }
  await pipeline(Readable.from(lines()), createWriteStream(path, { highWaterMark: 1024 * 1024 }))
}

/** Puts the corpus into the workspace of an admin's token. Each batch is made while the one before it is stored. */
export async function fill(url: string, messages: number, token = ADMIN_TOKEN): Promise<void> {
  let storing: Promise<void> = Promise.resolve()
  async function store(records: ParleyRecord[]): Promise<void> {
    const { outcomes } = await mutate(url, token, 'importRecords', { records }, 'outcomes { reason }')
    for (const { reason } of outcomes) if (reason) throw new Error(`A record of the corpus was skipped: ${reason}`)
  }
  let batch: ParleyRecord[] = []
  for (const record of corpus(messages)) {
    if (batch.push(record) < 500) continue
    await storing
    storing = store(batch)
    batch = []
    await new Promise(setImmediate)
  }
  await storing
  await store(batch)
}
