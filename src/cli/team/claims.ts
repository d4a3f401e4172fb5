// Which file's team has which names on a server. Two projects may both have a Coder, and must not get each other's tasks.
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { teamsFolder } from '../../base/data-folder.js'
import { keyOf } from '../../core/input/text.js'
import type { Team } from './shape.js'

type Names = Record<keyof Team, string[]>

export interface Rival extends Names {
  path: string
  /** The agents and workflows that both files have. */
  shared: string[]
}

export function among(names: string[]): (name: string) => boolean {
  const keys = new Set(names.map(keyOf))
  return (name) => keys.has(keyOf(name))
}

/** One file's view of what `parley up` has last put into a workspace, from each file on this machine. */
export class Claims {
  private readonly store: string
  private readonly all: Record<string, Names>
  private readonly path: string
  private readonly names: Names

  constructor(dataDir: string, workspaceId: string, file: Team & { path: string }) {
    this.store = join(teamsFolder(dataDir), `${encodeURIComponent(workspaceId)}.json`)
    this.all = existsSync(this.store) ? (JSON.parse(readFileSync(this.store, 'utf8')) as Record<string, Names>) : {}
    this.path = join(realpathSync(dirname(file.path)), basename(file.path))
    this.names = { agents: Object.keys(file.agents), workflows: Object.keys(file.workflows) }
  }

  /** The workflows that were saved from this file, and that it no longer has. */
  dropped(): string[] {
    const kept = among(this.names.workflows)
    return (this.all[this.path]?.workflows ?? []).filter((name) => !kept(name))
  }

  /** The other files that still exist, and have some of these names. */
  rivals(): Rival[] {
    return this.overlapping().filter(({ path }) => existsSync(path))
  }

  /** Makes these names this file's. */
  take(): void {
    for (const { path } of this.overlapping()) delete this.all[path]
    this.all[this.path] = this.names
    const draft = `${this.store}.${process.pid}`
    mkdirSync(dirname(draft), { recursive: true, mode: 0o700 })
    writeFileSync(draft, JSON.stringify(this.all), { flush: true })
    renameSync(draft, this.store)
  }

  private overlapping(): Rival[] {
    return Object.entries(this.all).flatMap(([path, names]) => {
      const shared = (['agents', 'workflows'] as const).flatMap((part) => names[part].filter(among(this.names[part])))
      return path !== this.path && shared.length > 0 ? [{ path, ...names, shared }] : []
    })
  }
}
