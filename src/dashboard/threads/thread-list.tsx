import { ListFilter, MessageSquare, MessagesSquare, Plus, X } from 'lucide-react'
import { memo, useLayoutEffect, useRef, type ReactNode } from 'react'
import { Virtualizer, type VirtualizerHandle } from 'virtua'
import { Link, useSearchParams } from 'wouter'
import { useLiveList } from '../api/hooks'
import { useMe } from '../api/session'
import { Watched } from '../api/stored'
import { ThreadsDocument, type ThreadFilter, type ThreadRowFragment } from '../generated/operations'
import { Actor, Between } from '../ui/actor'
import { ActorFilter, ClearFilters, SelectFilter, useFilters, type Filters } from '../ui/filters'
import { Empty, Loaded, More, NewConversation, Page } from '../ui/page'
import { standingOf, StateIcon, ThreadProgress, threadState } from '../ui/status'
import { Ago } from '../ui/time'
import { counted, titleOf } from '../ui/words'

const STATUSES = {
  '': 'any',
  active: 'Active',
  stalled: 'Stalled',
  completed: 'Completed',
  failed: 'Failed',
  timeout: 'Timed out',
  abandoned: 'Abandoned',
}

function filterOf(filters: Filters): ThreadFilter {
  const stalled = filters.get('status') === 'stalled' || undefined
  const status = stalled ? 'ACTIVE' : filters.oneOf('status', ['ACTIVE', 'COMPLETED', 'FAILED', 'TIMEOUT', 'ABANDONED'])
  const kind = filters.oneOf('kind', ['CONVERSATION', 'DELEGATION'])
  return {
    status: status && [status],
    stalled,
    conversation: kind && kind === 'CONVERSATION',
    participant: filters.get('with'),
    waitingOn: filters.get('waitingOn'),
    run: filters.get('run'),
  }
}

const Row = memo(function Row({ thread }: { thread: ThreadRowFragment }): ReactNode {
  const state = threadState(thread)
  const { words, who } = standingOf(thread)
  return (
    <Link href={`/threads/${thread.id}`} className="line thread-line" data-row>
      <StateIcon state={state} />
      <bdi className="clip strong">{titleOf(thread)}</bdi>
      <span className="who">
        <Between from={thread.parent} to={thread.child} otherwise="conversation" />
      </span>
      <span className="row waiting">
        <span
          className={`${state.tone === 'warn' ? 'toned warn' : 'muted'} ${who ? 'nowrap' : 'clip'}`}
          title={state.why}
        >
          {words}
        </span>
        {who && <Actor who={who} />}
      </span>
      <span className="meter">
        <ThreadProgress thread={thread} />
      </span>
      <span className="row muted count" role="img" aria-label={counted(thread.messageCount, 'message')}>
        <MessageSquare /> {thread.messageCount.toLocaleString()}
      </span>
      <span className="muted when">
        <Ago at={thread.updatedAt} />
      </span>
    </Link>
  )
})

const LOAD_WITHIN_PX = 600

/** Where the list was left, so that coming back from a thread finds it as it was. */
export const lastList = new Watched({ href: '/threads', offset: 0 })

function Rows({ threads, more }: { threads: ThreadRowFragment[]; more: (() => void) | undefined }): ReactNode {
  const list = useRef<VirtualizerHandle>(null)
  const search = useSearchParams()[0].toString()
  const href = search ? `/threads?${search}` : '/threads'
  useLayoutEffect(() => {
    const last = lastList.get()
    if (last.href !== href) lastList.set({ href, offset: 0 })
    else if (last.offset > 0) list.current!.scrollTo(last.offset)
  }, [href])
  function scrolled(offset: number): void {
    lastList.set({ href, offset })
    const { scrollSize, viewportSize } = list.current!
    if (scrollSize - viewportSize - offset < LOAD_WITHIN_PX) more?.()
  }
  return (
    <div className="scroll unanchored">
      <Virtualizer ref={list} data={threads} onScroll={scrolled}>
        {(thread) => <Row key={thread.id} thread={thread} />}
      </Virtualizer>
      <More more={more} />
    </div>
  )
}

export function NewTask(): ReactNode {
  return (
    useMe().canWrite && (
      <Link href="/new" className="button primary">
        <Plus /> Delegate a task
      </Link>
    )
  )
}

export function ThreadList(): ReactNode {
  const filters = useFilters()
  const filter = filterOf(filters)
  const threads = useLiveList(ThreadsDocument, { filter }, { on: 'any', keep: true })
  return (
    <Page title="Threads" note={<span className="muted">{threads.total?.toLocaleString()}</span>}>
      <div className="toolbar">
        <SelectFilter name="status" label="Status" options={STATUSES} />
        <SelectFilter
          name="kind"
          label="Kind"
          options={{ '': 'any', delegation: 'Delegation', conversation: 'Conversation' }}
        />
        <ActorFilter name="with" label="With" />
        <ActorFilter name="waitingOn" label="Waiting on" />
        {filter.run && (
          <button
            className="chip"
            aria-label={`Stop filtering by the run ${filter.run}`}
            onClick={() => filters.set('run', '')}
          >
            Run <bdi className="clip">{filter.run}</bdi> <X />
          </button>
        )}
        <ClearFilters quiet />
      </div>
      <Loaded from={threads}>
        {(nodes) =>
          nodes.length > 0 ? (
            <Rows key={JSON.stringify(filter)} threads={nodes} more={threads.more} />
          ) : filters.clear ? (
            <Empty Icon={ListFilter} title="No thread matches" actions={<ClearFilters />} />
          ) : (
            <Empty
              Icon={MessagesSquare}
              title="No threads yet"
              actions={
                <>
                  <NewTask />
                  <NewConversation />
                </>
              }
            >
              A thread is a task that one agent or person hands to another, or a conversation among several. Each shows
              here as it opens.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  )
}
