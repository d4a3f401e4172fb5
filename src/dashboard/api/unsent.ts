// What a person has typed and not sent. It outlasts leaving the view and reloading the tab, and is theirs alone.
import * as disk from 'idb-keyval'
import { useCallback, useState } from 'react'
import { newKey } from '../../client/base/keys.js'
import { digestOf } from '../../protocol/digest.js'
import { attempt, useWatched, Watched } from './stored'

const ITEM = 'parley.unsent'
/** The files of a tab that was closed are dropped after this. */
const FILE_MS = 7 * 86_400_000

/** A draft's parts are named `draft/part`. */
const drafts = new Watched<Record<string, unknown>>({})
const files = new Map<string, File>()
let owner: string | undefined

function store(next: Record<string, unknown>): void {
  drafts.set(next)
  attempt(() => {
    // If the new one does not fit, an old one must not come back in its place.
    sessionStorage.removeItem(ITEM)
    if (owner) sessionStorage.setItem(ITEM, JSON.stringify({ owner, drafts: next }))
  })
}

/** Like `attempt`: with no disk, a file lasts as long as the page. */
async function onDisk<T>(work: () => Promise<T>): Promise<T | undefined> {
  return attempt(work)?.catch(() => undefined)
}

/** Restores this person's drafts, and erases anybody else's. With nobody, it erases all. */
export function keepUnsentFor(person: string | undefined): void {
  if (person && person === owner) return
  owner = person
  const kept = attempt(() => JSON.parse(sessionStorage.getItem(ITEM) ?? '') as { owner: string; drafts: object })
  store(kept && kept.owner === person ? { ...kept.drafts } : {})
  files.clear()
  const isStale = ([whose, time]: string[]): boolean => whose !== person || Date.now() - Number(time) > FILE_MS
  void onDisk(async () => disk.delMany((await disk.keys<string>()).filter((id) => isStale(id.split(' ')))))
}

export function readUnsent<T>(name: string): T | undefined {
  return drafts.get()[name] as T | undefined
}

export function writeUnsent(name: string, value: unknown): void {
  const next = { ...drafts.get(), [name]: value }
  // A text that is begun afresh is a new message, even if it comes out the same.
  if (typeof value === 'string' && value.length <= 1) delete next[`${name}/key`]
  store(next)
}

/** Like `useState`, for a value that JSON can hold. */
export function useUnsent(name: string): [string, (text: string) => void]
export function useUnsent<T>(name: string, initial: T): [T, (value: T) => void]
export function useUnsent(name: string, ...initial: unknown[]): [unknown, (value: never) => void] {
  const [fallback] = useState(initial.length > 0 ? initial[0] : '')
  const value = useWatched({ subscribe: drafts.subscribe, get: () => readUnsent(name) })
  const write = useCallback((next: unknown) => writeUnsent(name, next), [name])
  return [value ?? fallback, write]
}

/** Forgets a draft with all its parts. */
export function forgetUnsent(draft: string): void {
  for (const file of readUnsent<UnsentFile[]>(`${draft}/files`) ?? []) dropFile(file)
  store(Object.fromEntries(Object.entries(drafts.get()).filter(([name]) => !`${name}/`.startsWith(`${draft}/`))))
}

/** The idempotency key for sending a draft. It is the same for the same input, until the draft is forgotten. */
export function keyFor(draft: string, input: object): string {
  const digest = digestOf(JSON.stringify(input))
  const last = readUnsent<{ digest: string; key: string }>(`${draft}/key`)
  const key = last?.digest === digest ? last.key : newKey()
  writeUnsent(`${draft}/key`, { digest, key })
  return key
}

export interface UnsentFile {
  id: string
  name: string
}

export function keepFile(file: File): UnsentFile {
  const id = `${owner} ${Date.now()} ${newKey()}`
  files.set(id, file)
  void onDisk(() => disk.set(id, file))
  return { id, name: file.name }
}

export async function readFile({ id }: UnsentFile): Promise<File | undefined> {
  return files.get(id) ?? onDisk(() => disk.get<File>(id))
}

export function dropFile({ id }: UnsentFile): void {
  files.delete(id)
  void onDisk(() => disk.del(id))
}
