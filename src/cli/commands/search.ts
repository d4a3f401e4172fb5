import type { Command } from 'commander'
import { examples, listed, oneOf } from '../session/flags.js'
import * as api from '../generated/operations.js'
import { MOST_AT_ONCE, noteMore, paged } from '../session/lists.js'
import type { Io } from '../terminal/io.js'
import { readPeriod, sinceOption, untilOption, type Period } from '../session/period.js'
import { act } from '../session/session.js'
import { parties, tag } from '../terminal/events.js'
import { styled, type Output } from '../terminal/output.js'
import { oneLine, relative } from '../terminal/text.js'

const KINDS = ['MESSAGE', 'CONSULTATION'] as const

type Hit = api.SearchQuery['search']['nodes'][number]

interface Flags extends Pick<api.SearchFilter, 'kind' | 'from' | 'run'>, Period {
  thread?: string
  limit: number
}

export function addSearch(program: Command, io: Io): void {
  const command = program
    .command('search')
    .description('find messages and consultations by their text, newest first')
    .argument('<words...>', 'all must be there; "double quotes" keep words together, and deploy* finds a start')
    .option('--kind <kind>', listed(KINDS), oneOf(KINDS))
    .option('--from <name>', 'what this agent or person wrote')
    .option('--run <key>', "one run's")
    .option('--thread <id>', "one thread's")
    .addOption(sinceOption())
    .addOption(untilOption())
    .addHelpText(
      'after',
      examples(
        'parley search price cache',
        `parley search '"timed out"' --from Dir-Code --since 7d`,
        'parley search 배송 --json',
      ),
    )
  act(
    paged(command, 20),
    io,
    async (session, { kind, from, run, thread, limit, ...period }: Flags, words: string[]) => {
      const filter = { kind, from, run, threadId: thread, ...(await readPeriod(session, period)) }
      const variables = { text: words.join(' '), filter }
      const hits: Hit[] = []
      let page: api.SearchQuery['search']['pageInfo'] = { hasNextPage: true, endCursor: null }
      while (page.hasNextPage && hits.length < limit) {
        const { search }: api.SearchQuery = await session.request(api.SearchDocument, {
          ...variables,
          first: Math.min(MOST_AT_ONCE, limit - hits.length),
          after: page.endCursor,
        })
        hits.push(...search.nodes)
        page = search.pageInfo
      }
      session.print(hits, (out) => hits.forEach((hit) => printHit(out, hit)))
      if (hits.length === 0) session.remark('Nothing has all of these words.')
      if (page.hasNextPage) noteMore(session, `the latest ${limit}`)
    },
  )
}

function printHit(out: Output, { message, consultation, excerpt }: Hit): void {
  const found = (message ?? consultation)!
  out.line(
    styled('bold', oneLine(parties(found))),
    '  ',
    tag(message?.type ?? 'CONSULTATION'),
    styled('dim', `  ${relative(found.createdAt)}  ${message?.threadId ?? found.id}`),
  )
  out.line('    ', ...excerpt.map(({ text, matched }) => styled(matched ? 'yellow' : undefined, text)))
}
