import { Eye, EyeOff, PanelRight, SearchX } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Link, useSearchParams } from 'wouter'
import { useAction } from '../api/hooks'
import { useMe } from '../api/session'
import { WatchThreadDocument, type ThreadDetailFragment } from '../generated/operations'
import { MarkSeen } from '../attention/attention'
import { HeldBack, PauseButton } from '../pauses/pause'
import { ExportButton } from '../records/export'
import { Problem } from '../ui/form'
import { Leftover } from '../ui/leftover'
import { Empty, Loaded, NewConversation, Page } from '../ui/page'
import { StateIcon, threadState } from '../ui/status'
import { titleOf } from '../ui/words'
import { Composer } from './composer'
import { Details } from './details'
import { useThread } from './reading'
import { ReviewBar } from './review'
import { lastList } from './thread-list'
import { Transcript } from './transcript'

function Watch({ thread }: { thread: ThreadDetailFragment }): ReactNode {
  const me = useMe()
  const action = useAction(WatchThreadDocument)
  const watching = thread.watchers.some(({ id }) => id === me.id)
  return (
    <>
      <Problem error={action.error} />
      <button
        className="button quiet"
        title="A watched thread's news shows under Needs you"
        onClick={() => action.run({ threadId: thread.id, watching: !watching })}
      >
        {watching ? <EyeOff /> : <Eye />} <span className="wide-only">{watching ? 'Stop watching' : 'Watch'}</span>
      </button>
    </>
  )
}

export function ThreadPage({ id }: { id: string }): ReactNode {
  const { canWrite } = useMe()
  const at = /^[1-9]\d{0,8}$/.exec(useSearchParams()[0].get('at') ?? '')?.[0]
  const { query, reading, drafts } = useThread(id, at ? Number(at) : undefined)
  const [details, setDetails] = useState(false)
  const thread = query.data?.thread
  const actions = thread && (
    <>
      {canWrite && thread.status === 'ACTIVE' && (
        <>
          {!thread.importedAt && <PauseButton scope={{ threadId: id }} paused={thread.pause?.thread?.id === id} />}
          <Watch thread={thread} />
        </>
      )}
      <ExportButton what="thread" of={{ thread: thread.id }} />
      <button className="button quiet details-toggle" aria-expanded={details} onClick={() => setDetails(!details)}>
        <PanelRight /> <span className="wide-only">Details</span>
      </button>
    </>
  )
  return (
    <Page
      title={thread ? titleOf(thread) : 'Thread'}
      up={{ href: lastList.get().href, text: 'Threads' }}
      note={
        thread && (
          <>
            <StateIcon state={threadState(thread)} />
            {thread.importedAt && <span className="muted wide-only">Imported</span>}
          </>
        )
      }
      actions={actions}
    >
      <MarkSeen href={`/threads/${id}`} />
      {thread && <HeldBack thread={thread} />}
      <Loaded from={query}>
        {({ thread }) =>
          thread ? (
            <div className={`thread ${details ? 'with-details' : ''}`}>
              <div className="talk">
                <Transcript thread={thread} messages={thread.messages.nodes} reading={reading} drafts={drafts} />
                <ReviewBar thread={thread} reading={reading} />
                {canWrite ? <Composer thread={thread} reading={reading} /> : <Leftover draft={id} />}
              </div>
              <Details thread={thread} />
            </div>
          ) : (
            <Empty
              Icon={SearchX}
              title="There is no such thread"
              actions={
                <>
                  <Link href="/threads" className="button">
                    All threads
                  </Link>
                  <NewConversation />
                </>
              }
            >
              It was deleted, or belongs to another workspace.
            </Empty>
          )
        }
      </Loaded>
      {thread === null && <Leftover draft={id} />}
    </Page>
  )
}
