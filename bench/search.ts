import { call, register } from './api.js'
import { AGENTS, koreanWord, word } from './corpus.js'
import { atMost, median, timings, type Finding } from './measure.js'
import { ADMIN_TOKEN } from './servers.js'

const REPEATS = 9
const SEARCH = `query ($text: String!, $filter: SearchFilter) {
  search(text: $text, filter: $filter, first: 20) { nodes { message { id threadId from { name } } excerpt { text matched } } }
}`

/** A first page of 20, over HTTP, on a server that holds the corpus. */
export async function timeSearches(url: string): Promise<Finding[]> {
  const agent = await register(url, AGENTS.at(-1)!)
  const searches: { name: string; text: string; filter?: object; token?: string; absent?: boolean }[] = [
    { name: 'a word in most messages', text: word(0) },
    { name: 'a word in one of 200', text: word(1000) },
    { name: 'a rare word', text: word(99_000) },
    { name: 'an absent word', text: 'xylophone', absent: true },
    { name: 'three words', text: 'cache timeout retry' },
    { name: 'a phrase', text: '"test file"' },
    { name: 'the start of a word', text: 'deplo*' },
    { name: 'two Korean words', text: `${koreanWord(0)} ${koreanWord(3)}` },
    { name: 'in one run', text: 'error', filter: { run: 'corpus-100' } },
    { name: 'as an agent that sees one thread in 32', text: 'error', token: agent },
  ]
  const findings: Finding[] = []
  for (const { name, text, filter, token = ADMIN_TOKEN, absent = false } of searches) {
    const taken = await timings(REPEATS, async () => {
      const { nodes } = (await call(url, token, SEARCH, { text, filter })).search
      if ((nodes.length === 0) !== absent) throw new Error(`A search for ${text} found ${nodes.length} messages.`)
    })
    findings.push(atMost(`search of 1,000,000 messages: ${name}`, median(taken), 'ms', 100))
  }
  return findings
}
