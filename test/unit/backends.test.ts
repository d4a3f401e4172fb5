import { afterEach, expect, test, vi } from 'vitest'
import { chooseBackends } from '../support/backends.js'
import { browserFolders } from '../support/chromium.js'

afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

function withoutRedis(CI) {
  const env = { CI, PATH: '', PARLEY_TEST_BACKEND: '', PARLEY_TEST_NOTICE_GIVEN: '' }
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  return vi.spyOn(console, 'warn').mockImplementation(() => {})
}

test('on a machine without Redis the suite runs on SQLite, and says once what it left out', () => {
  const warn = withoutRedis('')
  expect([chooseBackends(), chooseBackends()]).toEqual([['sqlite'], ['sqlite']])
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/^Left out: .*PostgreSQL.*Redis could not be found/)]])
})

test('in CI it refuses to leave anything out', () => {
  withoutRedis('true')
  expect(chooseBackends).toThrow(/CI may leave no test out/)
})

test('a back end that was asked for and cannot run is an error', () => {
  withoutRedis('')
  vi.stubEnv('PARLEY_TEST_BACKEND', 'postgresql')
  expect(chooseBackends).toThrow(/is postgresql, but .*Redis could not be found/)
})

test('without Chromium the browser tests are left out with one notice, and never in CI', () => {
  const warn = withoutRedis('')
  for (const name of ['PARLEY_TEST_CHROMIUM', 'PARLEY_TEST_BROWSER_NOTICE_GIVEN']) vi.stubEnv(name, '')
  expect([browserFolders(), browserFolders()]).toEqual([[], []])
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/^Left out: the browser tests/)]])
  vi.stubEnv('CI', 'true')
  expect(browserFolders).toThrow(/CI may leave no test out/)
})
