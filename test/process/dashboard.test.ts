import { expect, test } from 'vitest'
import { Client } from '../support/client.js'
import { startParley } from '../support/parley.js'
import { spawnParley } from '../support/process.js'

test("the banner's link signs the admin in, and the token that it gives is in no output", async () => {
  const { url, output, kill } = await spawnParley()
  const [, address, code] = /Dashboard +(\S+)\/#code=(\S+)/.exec(output.stdout)
  expect(address).toBe(url)
  const { token } = await new Client(() => url, undefined).mutate('signIn', { code }, 'token')
  expect(await new Client(() => url, token).query('{ me { name } }')).toEqual({ me: { name: 'admin' } })
  const { stdout, stderr } = await kill('SIGTERM')
  expect([stdout.includes(token), stderr.includes(token), stderr.includes(code)]).toEqual([false, false, false])
})

test('a server behind a proxy keeps the link out of its collected output', async () => {
  const { url, output } = await spawnParley({ env: { PARLEY_ALLOWED_HOSTS: 'parley.example.com' } })
  expect(output.stdout).toContain(`Dashboard    ${url}/\n`)
})

test('each view is the one page, under a strict policy, with assets that are cached for good', async () => {
  const { url } = await startParley()
  const page = await fetch(`${url}/threads/thr_123?at=2`)
  const html = await page.text()
  expect(html).toBe(await (await fetch(url)).text())
  expect(page.headers.get('cache-control')).toBe('no-cache')
  const policy = page.headers.get('content-security-policy')
  expect(policy).toMatch(/default-src 'none'; script-src 'self';.*frame-ancestors 'none'/)
  expect(policy).not.toMatch(/unsafe|data:|https?:|\*/)

  const script = /src="(\/assets\/[^"]+\.js)"/.exec(html)[1]
  const [zipped, plain] = await Promise.all(
    ['gzip', 'gzip;q=0'].map((coding) => fetch(url + script, { headers: { 'accept-encoding': coding } })),
  )
  expect([zipped, plain].map(({ headers }) => headers.get('content-encoding'))).toEqual(['gzip', null])
  expect(zipped.headers.get('cache-control')).toContain('immutable')
  expect(await zipped.text()).toBe(await plain.text())

  for (const path of [
    '/assets/gone.js',
    '/assets/..%2f..%2fcli%2fmain.js',
    '/.inputs',
    '/nowhere',
    `/assets/${'a'.repeat(300)}.js`,
  ])
    expect((await fetch(url + path)).status, path).toBe(404)
  expect((await fetch(url, { method: 'POST' })).status).toBe(405)
})
