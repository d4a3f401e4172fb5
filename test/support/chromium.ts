import { existsSync } from 'node:fs'
import { findProgram } from './services.js'

/** The first is the lightest. */
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome']

/** PARLEY_TEST_CHROMIUM names the program where it is not on the PATH. */
export function findChromium(): string | undefined {
  const given = process.env.PARLEY_TEST_CHROMIUM
  if (given && !existsSync(given)) throw new Error(`PARLEY_TEST_CHROMIUM is ${given}, where there is no program.`)
  return given || NAMES.map((name) => findProgram(name)).find(Boolean)
}

/** The browser tests' folder where they can run. CI may leave nothing out. */
export function browserFolders(): string[] {
  if (findChromium()) return ['browser']
  if (process.env.CI === 'true') throw new Error('CI may leave no test out, but Chromium could not be found.')
  // The configuration is loaded once for each project.
  if (!process.env.PARLEY_TEST_BROWSER_NOTICE_GIVEN)
    console.warn('Left out: the browser tests, because Chromium could not be found. PARLEY_TEST_CHROMIUM can name it.')
  process.env.PARLEY_TEST_BROWSER_NOTICE_GIVEN = '1'
  return []
}
