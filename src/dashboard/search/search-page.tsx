import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query'
import { Search, SearchX } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { request } from '../api/request'
import { SearchDocument, type SearchFilter, type SearchQuery } from '../generated/operations'
import { Between } from '../ui/actor'
import { ActorFilter, SelectFilter, useFilters } from '../ui/filters'
import { Empty, Loaded, More, Page } from '../ui/page'
import { Badge } from '../ui/status'
import { Ago } from '../ui/time'
import { excerpt, label, titleOf } from '../ui/words'

const TYPING_MS = 200

function Hit({
  hit: { message, consultation, excerpt: parts },
}: {
  hit: SearchQuery['search']['nodes'][number]
}): ReactNode {
  const { from, to, createdAt } = (message ?? consultation)!
  const href = message ? `/threads/${message.thread.id}?at=${message.sequence}` : `/consultations/${consultation!.id}`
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

/** Results are read once for each search: a list that moved under the reader would be of no use. */
function Hits({ text, filter }: { text: string; filter: SearchFilter }): ReactNode {
  const { data, error, refetch, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ['Search', text, filter],
    queryFn: ({ pageParam }) => request(SearchDocument, { text, filter, after: pageParam }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ search: { pageInfo } }) => (pageInfo.hasNextPage && pageInfo.endCursor) || undefined,
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
  return (
    <Loaded from={{ data: data?.pages.flatMap(({ search }) => search.nodes), error, refetch }}>
      {(hits) =>
        hits.length > 0 ? (
          <div className="scroll">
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
            autoFocus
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
