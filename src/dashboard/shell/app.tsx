import { memo, useEffect, useRef, useState, type ReactNode } from 'react'
import { Redirect, Route, Switch, useLocation } from 'wouter'
import { Connection } from '../../client/connection/connection.js'
import { AgentsPage } from '../agents/agents-page'
import { AnalyticsPage } from '../analytics/analytics-page'
import { cache, refreshFor, refreshWhere } from '../api/cache'
import { useLiveRead } from '../api/hooks'
import { ConnectionContext, followLog } from '../api/live'
import { request } from '../api/request'
import { MeContext, session, type Me } from '../api/session'
import { useWatched } from '../api/stored'
import { keepUnsentFor } from '../api/unsent'
import { ConsultationList } from '../consultations/consultation-list'
import { ConsultationPage } from '../consultations/consultation-page'
import { ChangesDocument, MeDocument, type EventKind } from '../generated/operations'
import { AttentionContext, useAttention, useAttentionSource } from '../attention/attention'
import { NeedsYou } from '../needs/needs-you'
import { useNotifications } from '../attention/notifications'
import { RunList } from '../runs/run-list'
import { RunPage } from '../runs/run-page'
import { SearchPage } from '../search/search-page'
import { SettingsPage } from '../settings/settings-page'
import { Start } from '../threads/start'
import { ThreadList } from '../threads/thread-list'
import { ThreadPage } from '../threads/thread-page'
import { Dialogs } from '../ui/dialog'
import { Boundary, LoadFailure, pageTitle, Spinner } from '../ui/page'
import { guardClicks } from '../ui/steady'
import { setServerTime } from '../ui/time'
import { WorkflowList } from '../workflows/workflow-list'
import { WorkflowPage } from '../workflows/workflow-page'
import { useShortcuts } from './keyboard'
import { Notices } from './notices'
import { Sidebar } from './sidebar'
import { SignIn } from './sign-in'

/** The server answers each of these paths with this page: see `PAGE` in its dashboard.ts. */
const Views = memo(function Views(): ReactNode {
  const [path] = useLocation()
  return (
    <Boundary
      key={path.replace(/^\/settings.*/, '/settings')}
      fallback={(error) => <LoadFailure error={error} retry={() => location.reload()} />}
    >
      <Switch>
        <Route path="/" component={NeedsYou} />
        <Route path="/threads" component={ThreadList} />
        <Route path="/threads/:id">{({ id }) => <ThreadPage id={id} />}</Route>
        <Route path="/new" component={Start} />
        <Route path="/runs" component={RunList} />
        <Route path="/runs/:id">{({ id }) => <RunPage key={id} id={id} />}</Route>
        <Route path="/workflows" component={WorkflowList} />
        <Route path="/workflows/:name">{({ name }) => <WorkflowPage name={name} />}</Route>
        <Route path="/consultations" component={ConsultationList} />
        <Route path="/consultations/:id">{({ id }) => <ConsultationPage id={id} />}</Route>
        <Route path="/agents" component={AgentsPage} />
        <Route path="/search" component={SearchPage} />
        <Route path="/analytics" component={AnalyticsPage} />
        <Route path="/settings/:tab?">{({ tab }) => <SettingsPage tab={tab} />}</Route>
        <Redirect to="/" replace />
      </Switch>
    </Boundary>
  )
})

function Title(): ReactNode {
  const count = useAttention().data?.count
  return <title>{`${count ? `(${count}) ` : ''}${useWatched(pageTitle)} · Parley`}</title>
}

/** A server that is there answers the first socket well within this. */
const CONNECT_TIMEOUT_MS = 5000

/** One connection, and one subscription to the log that keeps every view current. */
function useLog(token: string): { connection: Connection; live: boolean | undefined } {
  const [live, setLive] = useState<boolean>()
  const [connection] = useState(() => new Connection({ url: location.origin, token, onConnectionChange: setLive }))
  useEffect(() => {
    const leaving = new AbortController()
    const timer = setTimeout(() => setLive((known) => known ?? false), CONNECT_TIMEOUT_MS)
    void followLog(
      connection,
      ChangesDocument,
      {},
      { signal: leaving.signal, onStart: refreshAll, onEvent: ({ kind }) => refreshAfter(kind) },
    )
    return () => {
      clearTimeout(timer)
      leaving.abort()
    }
  }, [connection])
  // The log is resumed without a gap. This is for the reads that failed meanwhile.
  useEffect(() => {
    if (live) refreshWhere(({ state }) => state.status === 'error')
  }, [live])
  return { connection, live }
}

function refreshAll(): void {
  refreshWhere(({ meta }) => meta !== undefined)
}

/** Roles and settings bear on every view. */
function refreshAfter(kind: EventKind): void {
  if (kind === 'PERSON_UPDATED' || kind === 'WORKSPACE_UPDATED') refreshAll()
  else refreshFor(kind)
}

function Shell({ token }: { token: string }): ReactNode {
  const { connection, live } = useLog(token)
  const attention = useAttentionSource()
  const main = useRef<HTMLElement>(null)
  useNotifications(attention.data)
  useShortcuts()
  useEffect(guardClicks, [])
  return (
    <ConnectionContext value={connection}>
      <AttentionContext value={attention}>
        <Title />
        <div className="shell">
          <button className="button skip" onClick={() => main.current?.focus()}>
            Skip to content
          </button>
          <Sidebar live={live === true} />
          <main ref={main} tabIndex={-1}>
            <Notices offline={live === false} />
            <Views />
          </main>
        </div>
        <Dialogs />
      </AttentionContext>
    </ConnectionContext>
  )
}

async function readMe(): Promise<Me> {
  const { me, workspace, now } = await request(MeDocument, {})
  setServerTime(now)
  const role = me.__typename === 'Person' ? me.role : 'VIEWER'
  return {
    id: me.id,
    name: me.name,
    role,
    workspace: workspace.name,
    canWrite: role !== 'VIEWER',
    isAdmin: role === 'ADMIN',
  }
}

function SignedIn({ token }: { token: string }): ReactNode {
  const { data: me, error, refetch } = useLiveRead(['Me'], readMe, {})
  if (!me) return <main className="gate">{error ? <LoadFailure error={error} retry={refetch} /> : <Spinner />}</main>
  keepUnsentFor(me.id)
  return (
    <MeContext value={me}>
      <Shell token={token} />
    </MeContext>
  )
}

// Nothing read with one token may show under the next.
session.subscribe(() => cache.clear())

export function App(): ReactNode {
  const token = useWatched(session)?.token
  return token ? <SignedIn key={token} token={token} /> : <SignIn />
}
