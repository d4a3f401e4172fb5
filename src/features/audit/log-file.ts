import { mkdir, open, readdir, rename, rm, stat, type FileHandle } from 'node:fs/promises'
import { join } from 'node:path'
import type { FileEnd } from './checkpoint.js'

export interface Rotation {
  /** A file is rotated before a line would take it past this. */
  fileBytes: number
  /** How many rotated files to keep. 0 keeps all. */
  files: number
}

const NEWLINE = 0x0a

/** One log's files. The current one is open only during a round of writing, so it may be moved or removed at any time. */
export class LogFile {
  private readonly path: string
  private handle: FileHandle | undefined

  /** `end` is kept up to date in place. */
  constructor(
    readonly folder: string,
    private readonly name: string,
    private readonly rotation: Rotation,
    private readonly end: FileEnd,
  ) {
    this.path = join(folder, `${name}.jsonl`)
  }

  /** Resolves to whether it is another file than the one last written, or has another length. */
  async open(): Promise<boolean> {
    if (this.handle) return false
    await mkdir(this.folder, { recursive: true, mode: 0o700 })
    this.handle = await open(this.path, 'a', 0o600)
    const { ino, size } = await this.handle.stat({ bigint: true })
    if (this.end.inode === String(ino) && this.end.size === Number(size)) return false
    Object.assign(this.end, { inode: String(ino), size: Number(size) })
    // A power cut must not take the file's name from lines that the checkpoint counts as written. Windows cannot do this.
    await open(this.folder, 'r')
      .then((folder) => folder.sync().finally(() => folder.close()))
      .catch(() => {})
    return true
  }

  /** Appends as many of the lines as fit, which in an empty file is at least one, and resolves to their count. */
  async append(lines: string[]): Promise<number> {
    const { handle, end } = this
    if (!handle) throw new Error('The audit log is not open')
    let data = Buffer.from(lines.join(''))
    let count = lines.length
    const room = this.rotation.fileBytes - end.size
    if (data.length > room) {
      let bytes = 0
      for (count = 0; count < lines.length; count++) {
        const next = bytes + Buffer.byteLength(lines[count] ?? '')
        if (next > room && end.size + bytes > 0) break
        bytes = next
      }
      data = data.subarray(0, bytes)
    }
    let written = 0
    try {
      while (written < data.length) written += (await handle.write(data, written)).bytesWritten
    } catch (error) {
      // A full disk takes part of a write. The whole lines stay, since somebody may have read them.
      const torn = written - (data.subarray(0, written).lastIndexOf(NEWLINE) + 1)
      if (torn > 0) await handle.truncate((await handle.stat()).size - torn)
      throw error
    }
    end.size += data.length
    return count
  }

  async sync(): Promise<void> {
    await this.handle?.datasync()
  }

  async close(): Promise<void> {
    const { handle } = this
    this.handle = undefined
    await handle?.close()
  }

  /** Numbers only rise, so a rotated file is never renamed again and names sort oldest first. */
  async rotate(): Promise<void> {
    await this.close()
    const pattern = new RegExp(`^${this.name}\\.(\\d{6,12})\\.jsonl$`)
    const numbers = (await readdir(this.folder)).flatMap((name) => pattern.exec(name)?.slice(1).map(Number) ?? [])
    numbers.sort((a, b) => a - b)
    const next = Math.max(this.end.rotations, numbers.at(-1) ?? 0) + 1
    const pathOf = (number: number): string => join(this.folder, `${this.name}.${`${number}`.padStart(6, '0')}.jsonl`)
    await rename(this.path, pathOf(next))
    this.end.rotations = next
    const { files } = this.rotation
    if (files > 0) for (const old of [...numbers, next].slice(0, -files)) await rm(pathOf(old), { force: true })
  }

  /** The whole lines that lie past the checkpoint, also in a file renamed since. A torn last line is cut off. */
  async *unrecorded(): AsyncGenerator<string> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 })
    const others = (await readdir(this.folder)).filter((name) => name.startsWith(this.name))
    const current = await identify(this.path)
    if (current?.inode !== this.end.inode) {
      for (const path of others.map((name) => join(this.folder, name))) {
        const other = await identify(path)
        // An inode is used again once its file is gone, perhaps for a compressed copy, which must not be cut.
        if (other?.inode === this.end.inode && other.size > this.end.size && /\.jsonl[-.\d]*$/.test(path))
          yield* wholeLines(path, this.end.size)
      }
    }
    if (!current) return
    const known = current.inode === this.end.inode && current.size >= this.end.size ? this.end.size : 0
    if (current.size > known) yield* wholeLines(this.path, known)
  }
}

async function identify(path: string): Promise<{ inode: string; size: number } | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined)
  return stats?.isFile() ? { inode: String(stats.ino), size: Number(stats.size) } : undefined
}

/** The file from `start` on, in pieces that each end with a line. A torn last line is left out. */
export async function* chunksOfLines(handle: FileHandle, start: number): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0)
  for await (const chunk of handle.createReadStream({ start, autoClose: false, highWaterMark: 1024 * 1024 })) {
    const data = Buffer.concat([rest, chunk as Buffer])
    const length = data.lastIndexOf(NEWLINE) + 1
    if (length > 0) yield data.subarray(0, length)
    rest = data.subarray(length)
  }
}

async function* wholeLines(path: string, start: number): AsyncGenerator<string> {
  const handle = await open(path, 'r+')
  try {
    let whole = start
    for await (const chunk of chunksOfLines(handle, start)) {
      yield* chunk.toString('utf8', 0, chunk.length - 1).split('\n')
      whole += chunk.length
    }
    if ((await handle.stat()).size > whole) await handle.truncate(whole)
  } finally {
    await handle.close()
  }
}
