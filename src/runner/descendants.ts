// How a supervisor reaches its program and what that started, on each system, and nothing else.
import { spawnSync, type ChildProcess } from 'node:child_process'
import { closeSync, openSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'

export interface Descendants {
  /** Whether the program is to have a session of its own. */
  detached: boolean
  signal(program: ChildProcess, ...signals: NodeJS.Signals[]): void
  /** Suspends them all until the function that it returns is called, or until they are signalled. */
  suspend?(): () => void
  /** Whether any is still running. Ask only once the program has ended. */
  remain(): boolean
  /** Clears away those that have ended while the program runs, as init would. */
  reap?(program: ChildProcess): void
}

/** What was being started in one round of suspending is caught in another. The time between them doubles. */
const [FIRST_ROUND_MS, LAST_ROUND_MS] = [5, 10_000]

/** Call it before the program starts. */
export async function trackDescendants(): Promise<Descendants> {
  if (process.platform === 'win32') return programAlone
  if (process.platform !== 'linux') return ownGroup
  const linux = await import('./linux.js')
  // So no descendant can leave the tree below this process, whatever it does.
  linux.adoptOrphans()
  const self = Number(readlinkSync('/proc/self'))
  let nextRound: NodeJS.Timeout | undefined
  const signalAll = (signals: NodeJS.Signals[]): void => {
    clearTimeout(nextRound)
    // Reading the tree takes long enough for an orphan to fork and end again, so these come first.
    for (const signal of signals.filter((one) => one === 'SIGKILL' || one === 'SIGSTOP'))
      for (const pid of processIds().reverse()) linux.signalChild(pid, signal)
    const all = openTree(self)
    // Children go on first. A shell would give up on one that it found suspended, and its end would bring that one SIGHUP.
    for (const signal of signals)
      for (const { pid, handle } of signal === 'SIGCONT' ? all.toReversed() : all)
        if (!linux.signalChild(pid, signal)) linux.signalHandle(handle, signal)
    for (const { handle } of all) closeSync(handle)
  }
  const suspend = (ms: number): void => {
    signalAll(['SIGSTOP'])
    if (ms <= LAST_ROUND_MS) nextRound = setTimeout(suspend, ms, ms * 2)
  }
  return {
    detached: true,
    signal: (_program, ...signals) => signalAll(signals),
    suspend() {
      suspend(FIRST_ROUND_MS)
      return () => signalAll(['SIGCONT'])
    },
    remain: linux.reapAll,
    reap(program) {
      for (const pid of processIds()) if (pid !== program.pid) linux.reap(pid)
    },
  }
}

/** Windows records a parent's id and then reuses it, so a tree built from those ids could hold a stranger. */
const programAlone: Descendants = {
  detached: false,
  signal: (program) => void program.kill(),
  remain: () => false,
}

/** The program shares the group that this process leads, whose id cannot be reused. SIGKILL ends this process too. */
const ownGroup: Descendants = {
  detached: false,
  signal(_program, ...signals) {
    for (const signal of signals) process.kill(-process.pid, signal)
  },
  suspend() {
    // The group's signal suspends this process too, so a child outside the group sends it, and wakes its parent.
    const outside = { detached: true, stdio: 'ignore' } as const
    spawnSync('/bin/sh', ['-c', `kill -s STOP -- -${process.pid}; kill -s CONT ${process.pid}`], outside)
    return () => process.kill(-process.pid, 'SIGCONT')
  },
  remain() {
    const { stdout } = spawnSync('/usr/bin/pgrep', ['-g', String(process.pid)], { encoding: 'utf8' })
    return stdout?.split('\n').some((pid) => pid !== '' && Number(pid) !== process.pid) ?? true
  },
}

/**
 * The descendants, parents first, each with its folder in /proc open. The list of processes is only a hint, since an
 * id may be reused at any moment. An open folder stays with one process, so each link is proved through those: the
 * child names its parent's id, and the parent still holds that id afterwards.
 */
function openTree(self: number): { pid: number; handle: number }[] {
  const children = childrenByParent()
  const found: { pid: number; handle: number }[] = []
  const parents = [{ pid: self, folder: '/proc/self' }]
  for (const parent of parents)
    for (const pid of children.get(parent.pid) ?? []) {
      const handle = unlessGone(() => openSync(`/proc/${pid}`, 'r'))
      if (handle === undefined) continue
      const folder = `/proc/self/fd/${handle}`
      const named = parentOf(folder)
      if (named === self || (named === parent.pid && parentOf(parent.folder) !== undefined)) {
        found.push({ pid, handle })
        parents.push({ pid, folder })
      } else closeSync(handle)
    }
  return found
}

function processIds(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger)
}

function childrenByParent(): Map<number | undefined, number[]> {
  const children = new Map<number | undefined, number[]>()
  for (const pid of processIds()) {
    const parent = parentOf(`/proc/${pid}`)
    children.set(parent, [...(children.get(parent) ?? []), pid])
  }
  return children
}

function parentOf(folder: string): number | undefined {
  const stat = unlessGone(() => readFileSync(`${folder}/stat`, 'latin1'))
  // The line is "id (name) state parent …", and a process may give itself any name.
  return stat ? Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]) : undefined
}

function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}
