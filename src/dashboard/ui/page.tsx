import { ChevronRight, CloudOff, type LucideIcon } from 'lucide-react'
import { Component, useEffect, type ReactNode } from 'react'
import { Link } from 'wouter'
import { useShown } from '../api/failures'
import type { Loading } from '../api/hooks'
import { useMe } from '../api/session'
import { Watched } from '../api/stored'

export const pageTitle = new Watched('')

interface PageProps {
  title: string
  up?: { href: string; text: string }
  /** Beside the title. */
  note?: ReactNode
  actions?: ReactNode
  children: ReactNode
}

export function Page({ title, up, note, actions, children }: PageProps): ReactNode {
  useEffect(() => pageTitle.set(title), [title])
  return (
    <>
      <header className="page-head">
        {up && (
          <>
            <Link href={up.href} className="up" data-key="u">
              {up.text}
            </Link>
            <ChevronRight className="muted" />
          </>
        )}
        <h1 className="clip" dir="auto" title={title}>
          {title}
        </h1>
        {note}
        <div className="row push">{actions}</div>
      </header>
      {children}
    </>
  )
}

export function Section({
  title,
  count,
  actions,
  children,
}: {
  title: string
  count?: number
  actions?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <section className="section" aria-label={title}>
      <div className="section-head">
        <h2>{title}</h2>
        {count !== undefined && <span className="muted">{count}</span>}
        <div className="row push">{actions}</div>
      </div>
      {children}
    </section>
  )
}

export function Empty({
  Icon,
  title,
  children,
  actions,
}: {
  Icon: LucideIcon
  title: string
  children?: ReactNode
  actions?: ReactNode
}): ReactNode {
  return (
    <div className="empty">
      <span className="emblem">
        <Icon />
      </span>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <div className="row wrap">{actions}</div>}
    </div>
  )
}

export function NewConversation(): ReactNode {
  return (
    useMe().canWrite && (
      <Link href="/new?kind=conversation" className="button">
        New conversation
      </Link>
    )
  )
}

export function LoadFailure({
  error,
  retry,
  children,
}: {
  error: Error
  retry(): unknown
  children?: ReactNode
}): ReactNode {
  useShown(error)
  return (
    <Empty
      Icon={CloudOff}
      title="This could not be loaded"
      actions={
        <>
          <button className="button primary" onClick={() => retry()}>
            Retry
          </button>
          {children}
        </>
      }
    >
      <span role="alert">{error.message}</span>
    </Empty>
  )
}

export function Spinner(): ReactNode {
  return <div className="loading" role="status" aria-label="Loading" />
}

/** Shows what has loaded. If reading it again fails, the shell's notice says so. */
export function Loaded<Data>({ from, children }: { from: Loading<Data>; children(data: Data): ReactNode }): ReactNode {
  if (from.data !== undefined) return children(from.data)
  if (!from.error) return <Spinner />
  return (
    <LoadFailure error={from.error} retry={from.refetch}>
      <NewConversation />
    </LoadFailure>
  )
}

/** The same for a part of a page. It says when a read has failed, and what has loaded before stays. */
export function LoadedPart<Data>({
  from: { data, error, refetch },
  what,
  children,
}: {
  from: Loading<Data>
  what: string
  children(data: Data): ReactNode
}): ReactNode {
  return (
    <>
      {data !== undefined ? children(data) : !error && <p className="small muted">Loading…</p>}
      <ReadFailure error={error} what={what} retry={refetch} />
    </>
  )
}

export function ReadFailure({
  error,
  what,
  retry,
}: {
  error: Error | null
  what: string
  retry(): unknown
}): ReactNode {
  useShown(error)
  return (
    error && (
      <p className="problem" role="alert">
        {what} could not be read. {error.message}{' '}
        <button type="button" className="link" onClick={() => retry()}>
          Retry
        </button>
      </p>
    )
  )
}

export function More({ more }: { more: (() => void) | undefined }): ReactNode {
  return (
    more && (
      <div className="more">
        <button className="button" onClick={more}>
          Show more
        </button>
      </div>
    )
  )
}

/** Keeps a fault in drawing one part from blanking the page. */
export class Boundary extends Component<{ fallback(error: Error): ReactNode; children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {}

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error }
  }

  override render(): ReactNode {
    return this.state.error ? this.props.fallback(this.state.error) : this.props.children
  }
}
