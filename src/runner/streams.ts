import { execFile } from 'node:child_process'
import { closeSync, constants, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import { promisify } from 'node:util'

export interface Streams {
  /** For the program. Close them once it has them. */
  descriptors: number[]
  stdout: Readable
  stderr: Readable
}

/**
 * Node's own pipes are sockets, which Linux will not open by name, so `--file /dev/stdin` and `> /dev/stderr` would
 * fail. These are a file and two named pipes, all deleted at once. Where they cannot be had, Node's have to do.
 */
export async function openableStreams(input: string): Promise<Streams | undefined> {
  if (process.platform !== 'linux') return undefined
  const opened: number[] = []
  const open = (path: string, flags: number): number => {
    const descriptor = openSync(path, flags)
    opened.push(descriptor)
    return descriptor
  }
  let folder: string | undefined
  try {
    folder = mkdtempSync(join(tmpdir(), 'parley-task-'))
    const [task, out, err] = [join(folder, 'stdin'), join(folder, 'stdout'), join(folder, 'stderr')]
    await promisify(execFile)('mkfifo', [out, err])
    writeFileSync(task, input)
    const { O_RDONLY, O_WRONLY, O_NONBLOCK } = constants
    // The readers come first, or opening the writers would block.
    const [fromOut, fromErr] = [open(out, O_RDONLY | O_NONBLOCK), open(err, O_RDONLY | O_NONBLOCK)]
    const descriptors = [open(task, O_RDONLY), open(out, O_WRONLY), open(err, O_WRONLY)]
    const reader = (fd: number): Readable => new Socket({ fd, readable: true, writable: false })
    return { descriptors, stdout: reader(fromOut), stderr: reader(fromErr) }
  } catch {
    for (const descriptor of opened) closeSync(descriptor)
    return undefined
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true })
  }
}
