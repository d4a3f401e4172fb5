import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query'
import { Search, SearchX } from 'lucide-react'
import { useEffect, useLayoutEffect, useRef, useState, type MouseEvent, type ReactNode } from 'react'
import { Link } from 'wouter'
import { newKey } from '../../client/base/keys.js'
import { request } from '../api/request'
import { SearchDocument, type SearchFilter, type SearchQuery } from '../generated/operations'
import { Between } from '../ui/actor'
import { ActorFilter, SelectFilter, useFilters } from '../ui/filters'
import { Empty, Loaded, More, Page } from '../ui/page'
import { Badge } from '../ui/status'
import { Ago } from '../ui/time'
import { excerpt, label, titleOf } from '../ui/words'
import { soughtParams } from './sought'

const TYPING_MS = 200
/** How long the hits wait for Back. */
const KEPT_MS = 30 * 60_000

function Hit({
  hit: { message, consultation, excerpt: parts },
}: {
  hit: SearchQuery['search']['nodes'][number]
}): ReactNode {
  const { from, to, createdAt } = (message ?? consultation)!
  const sought = soughtParams(parts.flatMap(({ text, matched }) => (matched ? text : [])))
  const href = message
    ? `/threads/${message.thread.id}?${new URLSearchParams([['at', String(message.sequence)], ...sought])}`
    : `/consultations/${consultation!.id}?${new URLSearchParams(sought)}`
  return (
    <Link href={href} className="line hit-line" data-row>
      <span className="row">
        <bdi className="clip strong">{message ? titleOf(message.thread) : excerpt(consultation!.question)}</bdi>
        <Badge>{message ? label(message.type) : 'Consultation'}</Badge>
      </span>
      <span className="who">
        <Between from={from} to={to} otherwise={message ? 'everyone' : 'people'} />
      </span>
      <span className="muted when">
        <Ago at={createdAt} />
      </span>
      <span className="muted found" dir="auto">
        {parts.map(({ text, matched }, i) => (matched ? <mark key={i}>{text}</mark> : text))}
      </span>
    </Link>
  )
}

/** What the page's entry in the browser's history remembers, so that Back finds the list as it was left. */
interface Left {
  reading: string
  top: number
  row: number
}

const left = (): Partial<Left> => (history.state as Left | null) ?? {}

/** Results are read once for each search: a list that moved under the reader would be of no use. */
function Hits({ text, filter }: { text: string; filter: SearchFilter }): ReactNode {
  const asked = JSON.stringify([text, filter])
  const [search, setSearch] = useState(() => ({ asked, reading: left().reading ?? newKey() }))
  if (search.asked !== asked) setSearch({ asked, reading: newKey() })
  const list = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    const { top, row = -1 } = left()
    list.current?.scrollTo({ top })
    list.current?.querySelectorAll('a')[row]?.focus({ preventScroll: true })
  }, [])
  function remember({ target, currentTarget }: MouseEvent): void {
    const row = [...currentTarget.querySelectorAll('a')].indexOf((target as Element).closest('a')!)
    history.replaceState({ reading: search.reading, top: currentTarget.scrollTop, row } satisfies Left, '')
  }
  const { data, error, refetch, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ['Search', asked, search.reading],
    queryFn: ({ pageParam }) => request(SearchDocument, { text, filter, after: pageParam }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ search: { pageInfo } }) => (pageInfo.hasNextPage && pageInfo.endCursor) || undefined,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: KEPT_MS,
  })
  return (
    <Loaded from={{ data: data?.pages.flatMap(({ search }) => search.nodes), error, refetch }}>
      {(hits) =>
        hits.length > 0 ? (
          <div ref={list} className="scroll" onClickCapture={remember}>
            {hits.map((hit) => (
              <Hit key={(hit.message ?? hit.consultation)!.id} hit={hit} />
            ))}
            <More more={hasNextPage ? () => void fetchNextPage({ cancelRefetch: false }) : undefined} />
          </div>
        ) : (
          <Empty Icon={SearchX} title="Nothing matches">
            Whole words are compared, and all must be there. Try fewer, or end one with a star, as in{' '}
            <code>deploy*</code>.
          </Empty>
        )
      }
    </Loaded>
  )
}

export function SearchPage(): ReactNode {
  const filters = useFilters()
  const typed = filters.get('q') ?? ''
  const [text, setText] = useState(typed)
  useEffect(() => {
    const timer = setTimeout(() => setText(typed), TYPING_MS)
    return () => clearTimeout(timer)
  }, [typed])
  return (
    <Page title="Search">
      <div className="toolbar">
        <label className="search">
          <Search />
          <input
            type="search"
            data-search
            autoFocus={!left().reading}
            aria-label="Search messages and consultations"
            placeholder="Search messages and consultations"
            value={typed}
            onChange={({ target }) => filters.set('q', target.value)}
          />
        </label>
        <SelectFilter
          name="kind"
          label="In"
          options={{ '': 'everything', message: 'Messages', consultation: 'Consultations' }}
        />
        <ActorFilter name="from" label="From" />
      </div>
      {text.trim() ? (
        <Hits
          text={text}
          filter={{ kind: filters.oneOf('kind', ['MESSAGE', 'CONSULTATION'] as const), from: filters.get('from') }}
        />
      ) : (
        <Empty Icon={Search} title="Find what was said">
          Type words in any language. Keep some together with <code>&quot;double quotes&quot;</code>, and find the start
          of a word with <code>deploy*</code>.
        </Empty>
      )}
    </Page>
  )
}
