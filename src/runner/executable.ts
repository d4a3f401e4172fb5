import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { delimiter, resolve } from 'node:path'

export type Environment = Readonly<Record<string, string | undefined>>

export interface Place {
  env: Environment
  cwd: string
}

const WINDOWS = process.platform === 'win32'

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

function isPath(name: string): boolean {
  return name.includes('/') || (WINDOWS && name.includes('\\'))
}

/** Where a shell would find this program. */
export function findExecutable(name: string, { env, cwd }: Place): string | undefined {
  const folders = isPath(name) ? [''] : (env.PATH ?? '/usr/bin:/bin').split(delimiter)
  const names = WINDOWS ? [`${name}.exe`, `${name}.com`, name] : [name]
  return folders.flatMap((folder) => names.map((one) => resolve(cwd, folder, one))).find(isExecutable)
}

/** What is wrong with a name that `findExecutable` does not find, and what to do about it. */
export function whyNotFound(name: string, place: Place): string {
  const quoted = JSON.stringify(name)
  const here = name !== '' && existsSync(resolve(place.cwd, name))
  const problem =
    here && isPath(name)
      ? `${quoted} is not an executable file, so use chmod +x or put its interpreter before it`
      : here
        ? `There is no program ${quoted} on the PATH, so write ./${name} if you mean the file in this folder`
        : /\s/.test(name)
          ? `There is no program ${quoted}, and no shell is used, so give it and its arguments as separate words`
          : `There is no program ${quoted}${isPath(name) ? '' : ' on the PATH'}, so install it or correct its name`
  return `${problem}.`
}
