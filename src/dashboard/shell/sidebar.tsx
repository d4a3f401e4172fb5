import {
  Bot,
  Braces,
  ChartColumn,
  Inbox,
  Keyboard,
  LogOut,
  Menu,
  MessageCircle,
  MessageCircleQuestionMark,
  MessagesSquare,
  Route,
  Search,
  Settings,
  SquarePen,
  Workflow,
  type LucideIcon,
} from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import { useMe } from '../api/session'
import logo from './logo.svg'
import { useAttention } from '../attention/attention'
import { Avatar } from '../ui/actor'
import { label, titleOf } from '../ui/words'
import { Shortcuts } from './keyboard'
import { signOut } from './sign-in'
import { ThemeButton } from './theme'

function Place({ href, Icon, children }: { href: string; Icon: LucideIcon; children: ReactNode }): ReactNode {
  const [path] = useLocation()
  const current = path === href || path.startsWith(`${href}/`)
  return (
    <Link href={href} className="nav-link" aria-current={current ? 'page' : undefined}>
      <Icon /> {children}
    </Link>
  )
}

export function Sidebar({ live }: { live: boolean }): ReactNode {
  const me = useMe()
  const attention = useAttention().data
  const [open, setOpen] = useState(false)
  const [help, setHelp] = useState(false)
  const count = !!attention?.count && <span className="count-badge">{attention.count}</span>
  const news = <span className="dot accent push" role="img" aria-label="has news" />
  return (
    <nav
      className={`sidebar ${open ? 'open' : ''}`}
      aria-label="Main"
      onClick={({ target }) => (target as Element).closest('a') && setOpen(false)}
    >
      <div className="row brand">
        <Link href="/" className="row what">
          <img src={logo} alt="" width={22} height={22} />
          <span className="strong">Parley</span>
          {me.workspace !== 'default' && <bdi className="clip muted">{me.workspace}</bdi>}
          <span className="narrow-only">{count}</span>
        </Link>
        {me.canWrite && (
          <Link href="/new" className="button icon raised" aria-label="New thread" title="New thread (c)" data-key="c">
            <SquarePen />
          </Link>
        )}
        <button
          className="button icon narrow-only"
          aria-label="Menu"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <Menu />
        </button>
      </div>
      <div className="places">
        <Place href="/" Icon={Inbox}>
          Needs you {count || (attention?.updates[0] && news)}
        </Place>
        <Place href="/threads" Icon={MessagesSquare}>
          Threads
        </Place>
        <Place href="/runs" Icon={Workflow}>
          Runs
        </Place>
        <Place href="/workflows" Icon={Route}>
          Workflows
        </Place>
        <Place href="/consultations" Icon={MessageCircleQuestionMark}>
          Consultations
        </Place>
        <Place href="/agents" Icon={Bot}>
          Agents
        </Place>
        <Place href="/search" Icon={Search}>
          Search
        </Place>
        <Place href="/analytics" Icon={ChartColumn}>
          Analytics
        </Place>
        {me.isAdmin && (
          <Place href="/settings" Icon={Settings}>
            Settings
          </Place>
        )}
        <a href="/graphql" target="_blank" rel="noreferrer" className="nav-link">
          <Braces /> GraphiQL
        </a>
        {attention?.conversations[0] && (
          <Link href={`/threads?kind=conversation&with=${encodeURIComponent(me.name)}`} className="nav-heading">
            Your conversations
          </Link>
        )}
        {attention?.conversations.map((thread) => (
          <Place key={thread.id} href={`/threads/${thread.id}`} Icon={MessageCircle}>
            <bdi className="clip">{titleOf(thread)}</bdi>
            {attention.updates.some(({ href }) => href === `/threads/${thread.id}`) && news}
          </Place>
        ))}
      </div>
      <div className="foot">
        <div className="row">
          <span className="row what small muted">
            <span className={`dot ${live ? 'good' : 'hollow'}`} /> {live ? 'Live' : 'Connecting…'}
          </span>
          <button
            className="button icon"
            aria-label="Keyboard shortcuts"
            title="Keyboard shortcuts (?)"
            data-key="?"
            onClick={() => setHelp(true)}
          >
            <Keyboard />
          </button>
          <ThemeButton />
        </div>
        <div className="row">
          <Avatar who={{ __typename: 'Person', name: me.name }} large />
          <span className="stack flush what">
            <bdi className="clip strong">{me.name}</bdi>
            <span className="small muted">{label(me.role)}</span>
          </span>
          <button className="button icon" aria-label="Sign out" title="Sign out" onClick={() => void signOut()}>
            <LogOut />
          </button>
        </div>
      </div>
      {help && <Shortcuts onClose={() => setHelp(false)} />}
    </nav>
  )
}
