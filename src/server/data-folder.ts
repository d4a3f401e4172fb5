// What a server leaves in its data folder besides the data.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { addressFile } from '../base/data-folder.js'
import type { Log } from '../base/log.js'

/** How the names of Parley's own files begin. */
const OWN = ['parley.db', 'admin-token', 'secret-key', 'server-url', 'audit.json', 'audit.lock']
const OWN_FOLDERS = ['logs', 'archive', 'teams']
const HEADING = "# Parley's data and secrets"

/** Makes the folder, and has git pass over it. In one that holds other files too, only Parley's are hidden. */
export function prepareDataFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const file = join(folder, '.gitignore')
  if (existsSync(file) && readFileSync(file, 'utf8').includes(HEADING)) return
  const shared = readdirSync(folder).some(
    (name) => !OWN_FOLDERS.includes(name) && !OWN.some((own) => name.startsWith(own)),
  )
  const patterns = shared ? [...OWN.map((own) => `/${own}*`), ...OWN_FOLDERS.map((own) => `/${own}/`)] : ['*']
  appendFileSync(file, `\n${HEADING}\n${patterns.join('\n')}\n`)
}

/** A node on PostgreSQL may have a folder that it cannot write, and needs none. Whatever does need it says so itself. */
export function ifWritable(log: Log, write: () => void): void {
  try {
    write()
  } catch (err) {
    log.debug({ err }, 'the data folder cannot be written')
  }
}

/** Tells the command line where the server is, until it is closed. */
export function publishAddress(folder: string, url: string, log: Log): { close(): Promise<void> } {
  const file = addressFile(folder)
  ifWritable(log, () => writeFileSync(file, `${url}\n`, { mode: 0o600 }))
  return {
    // Another node that shares the folder may have put its own there since.
    close: async () => ifWritable(log, () => readFileSync(file, 'utf8').trim() === url && rmSync(file)),
  }
}
