import { fileURLToPath } from 'node:url'

/** The path of a file in Parley's own package. This module is as deep in the source as it is in the bundle. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url))
}
