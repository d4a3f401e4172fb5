// The system calls that Node lacks.
import { constants } from 'node:os'
import { getSystemErrorName } from 'node:util'
import koffi from 'koffi'

const libc = koffi.load(null)
const kill = libc.func('int kill(int pid, int signal)')
const pipe2 = libc.func('int pipe2(void *ends, int flags)')
const prctl = libc.func('int prctl(int option, ...)')
const syscall = libc.func('long syscall(long number, ...)')
const waitid = libc.func('int waitid(int type, int id, void *info, int options)')

const O_CLOEXEC = 0o2000000
const PR_SET_CHILD_SUBREAPER = 36
const SYS_PIDFD_SEND_SIGNAL = 424
const [P_ALL, P_PID] = [0, 1]
const [WNOHANG, WEXITED, WNOWAIT] = [1, 4, 0x1000000]
const info = Buffer.alloc(128)

function check(result: unknown, call: string): void {
  if (result === 0) return
  const code = getSystemErrorName(-koffi.errno())
  throw Object.assign(new Error(`The system refused ${call} (${code}).`), { code })
}

/** Node's own pipes are sockets, which Linux will not open by name: `cat /dev/stdin` and `> /dev/stderr` would fail. */
export function pipe(): { read: number; write: number } {
  const ends = new Int32Array(2)
  check(pipe2(ends, O_CLOEXEC), 'a pipe')
  return { read: ends[0]!, write: ends[1]! }
}

/** From now on, a descendant whose parent ends becomes this process's child, and not init's. */
export function adoptOrphans(): void {
  check(prctl(PR_SET_CHILD_SUBREAPER, 'ulong', 1), 'a subreaper')
}

/** Collects this process, if it is a child that has ended. */
export function reap(pid: number): void {
  waitid(P_PID, pid, info, WEXITED | WNOHANG)
}

/** Collects every child that has ended, and says whether any is still running. */
export function reapAll(): boolean {
  while (waitid(P_ALL, 0, info, WEXITED | WNOHANG) === 0) if (info.readInt32LE(0) === 0) return true
  return false
}

/** Does nothing, and says so, unless this is a child. A child's id cannot be reused until this process collects it. */
export function signalChild(pid: number, signal: NodeJS.Signals): boolean {
  const isChild = pid > 1 && waitid(P_PID, pid, info, WEXITED | WNOHANG | WNOWAIT) === 0
  return isChild && kill(pid, constants.signals[signal]) === 0
}

/** Signals the process whose folder in /proc is open as `handle`, and never a later one with its id. Since Linux 5.1. */
export function signalHandle(handle: number, signal: NodeJS.Signals): void {
  syscall(SYS_PIDFD_SEND_SIGNAL, 'long', handle, 'long', constants.signals[signal], 'void *', null, 'long', 0)
}
