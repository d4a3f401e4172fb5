import { closeSync, fsyncSync, openSync, statSync } from 'node:fs'

/** Has a file's bytes, or a folder's names, written to the disk. */
export function sync(path: string): void {
  const onWindows = process.platform === 'win32'
  if (onWindows && statSync(path).isDirectory()) return
  const descriptor = openSync(path, onWindows ? 'r+' : 'r')
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}
