import { Lock } from 'lucide-react'
import type { ReactNode } from 'react'
import { navigate } from 'wouter/use-browser-location'
import { useMe } from '../api/session'
import { Tabs } from '../ui/filters'
import { Empty, Page } from '../ui/page'
import { People } from './people'
import { Records } from './records'
import { Tokens } from './tokens'
import { Workspace } from './workspace'

export function SettingsPage({ tab = 'people' }: { tab?: string }): ReactNode {
  if (!useMe().isAdmin)
    return (
      <Page title="Settings">
        <Empty Icon={Lock} title="Settings are for admins">
          Ask one to change people, tokens or the workspace.
        </Empty>
      </Page>
    )
  return (
    <Page title="Settings">
      <div className="toolbar">
        <Tabs
          label="Settings"
          options={{ people: 'People', tokens: 'Tokens', workspace: 'Workspace', records: 'Records' }}
          value={tab}
          onChange={(next) => navigate(`/settings/${next}`)}
        />
      </div>
      <div className="scroll">
        <div className="column">
          {tab === 'records' ? (
            <Records />
          ) : tab === 'workspace' ? (
            <Workspace />
          ) : tab === 'tokens' ? (
            <Tokens />
          ) : (
            <People />
          )}
        </div>
      </div>
    </Page>
  )
}
