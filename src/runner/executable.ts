import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { delimiter, resolve } from 'node:path'
import { EXIT, Exit } from '../cli/terminal/exit.js'
import type { Io } from '../cli/terminal/io.js'

type Place = Pick<Io, 'env' | 'cwd'>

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

export function requireExecutable(name: string, place: Place): string {
  const path = findExecutable(name, place)
  if (path) return path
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
  throw new Exit(EXIT.noCommand, `${problem}.`)
}
