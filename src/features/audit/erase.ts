// Takes the text of deleted threads out of the chat log. Each line is overwritten where it is, at its old length, so
// that the checkpoint and whatever follows the file keep their places.
import { open, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Log } from '../../base/log.js'
import { eraseLine, placeOfLine } from './lines.js'
import { chunksOfLines } from './log-file.js'

const CURRENT = 'agent_chat.jsonl'
const ROTATED = /^agent_chat\.\d{6,12}\.jsonl$/
/** As logrotate names a file that it has not compressed. */
const RENAMED = /^agent_chat\.jsonl[-.\d]+$/
/** The file is gone, or its owner has made it unchangeable. */
const OUT_OF_REACH = ['ENOENT', 'EACCES', 'EPERM']

/** It can be repeated after a crash. It goes back through the files until it has met each thread's first message. */
export async function eraseThreads(folder: string, threadIds: string[], log: Log): Promise<void> {
  const names = (await readdir(folder)).sort().reverse()
  const left = new Set(threadIds)
  for (const name of [
    ...names.filter((one) => RENAMED.test(one)),
    CURRENT,
    ...names.filter((one) => ROTATED.test(one)),
  ]) {
    if (left.size === 0) return
    try {
      const begun = await eraseIn(join(folder, name), left)
      if (!RENAMED.test(name)) for (const id of begun) left.delete(id)
    } catch (err) {
      if (!OUT_OF_REACH.includes((err as NodeJS.ErrnoException).code ?? '')) throw err
      log.warn({ err, file: name }, "a deleted thread's text could not be erased from this audit log")
    }
  }
}

/** Resolves to the threads that begin in this file. */
async function eraseIn(path: string, threadIds: Set<string>): Promise<string[]> {
  const handle = await open(path, 'r+')
  const begun: string[] = []
  try {
    let position = 0
    for await (const chunk of chunksOfLines(handle, 0)) {
      let changed = false
      for (let start = 0, end: number; start < chunk.length; start = end) {
        end = chunk.indexOf('\n', start) + 1
        const line = chunk.subarray(start, end)
        const place = placeOfLine(line)
        if (!place || !threadIds.has(place.threadId)) continue
        if (place.isFirst) begun.push(place.threadId)
        eraseLine(line)
        changed = true
      }
      if (changed) await handle.write(chunk, 0, chunk.length, position)
      position += chunk.length
    }
    await handle.datasync()
    return begun
  } finally {
    await handle.close()
  }
}
