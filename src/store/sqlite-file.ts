import Sqlite from 'better-sqlite3'
import { StartupError } from '../base/errors.js'

const NOT_BUILT =
  'The SQLite addon is missing, because the install script of better-sqlite3 was not allowed to run. ' +
  'In the project that installed Parley, run "npm install-scripts approve better-sqlite3" and "npm rebuild better-sqlite3 --ignore-scripts=false". ' +
  'For a global install, run "npm rebuild --global better-sqlite3 --allow-scripts=better-sqlite3 --ignore-scripts=false". No other script is needed.'
const OTHER_NODE =
  'The SQLite addon was built for another version of Node.js, so run "npm rebuild better-sqlite3" where Parley is installed.'

/** The native addon is loaded with the first file, so this is where a faulty install shows. */
export function openSqliteFile(path: string, options: Sqlite.Options): Sqlite.Database {
  try {
    return new Sqlite(path, options)
  } catch (error) {
    const { message } = error as Error
    if (message.startsWith('Could not locate the bindings file')) throw new StartupError(NOT_BUILT)
    throw message.includes('NODE_MODULE_VERSION') ? new StartupError(OTHER_NODE) : error
  }
}
