import { missingPrograms } from './services.js'

const ALL = ['sqlite', 'postgresql']

/** Both back ends where they can run. PARLEY_TEST_BACKEND picks one, except in CI, which may leave nothing out. */
export function chooseBackends() {
  const missing = missingPrograms()
  const only = process.env.PARLEY_TEST_BACKEND
  if (only && !ALL.includes(only)) throw new Error(`PARLEY_TEST_BACKEND must be ${ALL.join(' or ')}.`)
  if (only === 'postgresql' && missing.length > 0)
    throw new Error(`PARLEY_TEST_BACKEND is postgresql, but ${missing.join(' and ')} could not be found.`)
  const chosen = ALL.filter((backend) => (!only || backend === only) && (backend === 'sqlite' || missing.length === 0))
  if (chosen.length === ALL.length) return chosen

  const why = only ? `PARLEY_TEST_BACKEND is ${only}` : `${missing.join(' and ')} could not be found`
  const leftOut = chosen.includes('sqlite')
    ? 'the API tests on PostgreSQL with Redis, and the cluster tests'
    : 'the tests on SQLite'
  if (process.env.CI === 'true') throw new Error(`CI may leave no test out, but ${why}.`)
  // The configuration is loaded once for each project.
  if (!process.env.PARLEY_TEST_NOTICE_GIVEN) console.warn(`Left out: ${leftOut}, because ${why}.`)
  process.env.PARLEY_TEST_NOTICE_GIVEN = '1'
  return chosen
}
