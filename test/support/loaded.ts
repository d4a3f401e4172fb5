import { readFileSync } from 'node:fs'

/** Has Node name each module that it loads on standard error. */
export const LOADER = { NODE_DEBUG: 'esm' }

/** The files that such a process has loaded, and the sources of those that are bundles. */
export function loadedIn(stderr: string): string[] {
  const urls = [...stderr.matchAll(/Storing (file:\S+\.[cm]?js) /g)].map(([, url]) => url)
  const sourcesOf = (url: string) => readFileSync(new URL(url), 'utf8').match(/(?<=^\/\/#region ).+/gm) ?? []
  return [...urls, ...urls.flatMap(sourcesOf)]
}
