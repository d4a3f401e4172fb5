import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { createServer } from 'node:tls'
import { expect, inject, onTestFinished, test } from 'vitest'
import { Parley } from '../../src/client/index.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { runParley } from '../support/process.js'
import { startPostgres } from '../support/services.js'

const UNTRUSTED = 'its certificate is not from an authority that Node.js trusts (DEPTH_ZERO_SELF_SIGNED_CERT), so '

function selfSigned(name = 'IP:127.0.0.1') {
  const [certFile, keyFile] = ['cert.pem', 'key.pem'].map((file) => join(scratchFolder(), file))
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=${name}`
  execFileSync('openssl', [...request.split(' '), '-out', certFile, '-keyout', keyFile], { stdio: 'pipe' })
  return { certFile, cert: readFileSync(certFile), key: readFileSync(keyFile) }
}

/** Ends TLS in front of a server, and resolves to its own host and port. */
async function behindTls(url: string, { cert, key }) {
  const server = createServer({ cert, key }, (outer) => {
    const inner = connect(Number(new URL(url).port), '127.0.0.1')
    for (const socket of [inner, outer]) socket.on('error', () => {}).on('close', () => inner.destroy())
    outer.pipe(inner).pipe(outer)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return `127.0.0.1:${server.address().port}`
}

test("PostgreSQL's refused certificate is named, and the advice works", async () => {
  const certificate = selfSigned('DNS:localhost,IP:127.0.0.1')
  const postgres = await startPostgres({ durable: false, certificate })
  onTestFinished(() => postgres.stop())
  const DATABASE_URL = `${postgres.url}?sslmode=verify-full`
  await expect(startParley({ DATABASE_URL })).rejects.toThrow(`${UNTRUSTED}add sslrootcert=FILE to DATABASE_URL`)

  const { admin } = await startParley({ DATABASE_URL: `${DATABASE_URL}&sslrootcert=${certificate.certFile}` })
  expect(await admin.agent('Coder')).toMatchObject({ name: 'Coder' })
})

test("Redis's refused certificate is named", async () => {
  const { logs } = await startParley({ REDIS_URL: `rediss://${await behindTls(inject('redisUrl'), selfSigned())}` })
  expect(logs.map(({ msg }) => msg).filter((msg) => msg.startsWith('Redis'))).toEqual([
    expect.stringContaining(`${UNTRUSTED}set NODE_EXTRA_CA_CERTS`),
  ])
})

test('the SDK names a refused certificate at once, for a request and for a worker', async () => {
  const { url, admin } = await startParley()
  const coder = await admin.agent('Coder')
  const secure = `https://${await behindTls(url, selfSigned())}`
  const parley = new Parley({ url: secure, token: coder.token, connectSeconds: 3600 })
  const refusal = { code: 'UNREACHABLE', retryable: false, message: expect.stringContaining(UNTRUSTED) }
  await expect(parley.registerAgent('Tester')).rejects.toMatchObject(refusal)
  await expect(parley.host(() => () => 'done')).rejects.toMatchObject(refusal)
})

test('the command line tells the causes apart, and its advice works', async () => {
  const { url, admin } = await startParley()
  const [good, foreign] = [selfSigned(), selfSigned('DNS:other.test')]
  const run = (host, env = {}) =>
    runParley(['inbox'], { env: { PARLEY_URL: `https://${host}`, PARLEY_TOKEN: admin.token, ...env } }).ended
  const host = await behindTls(url, good)

  expect(await run(host)).toMatchObject({ code: 3, stderr: expect.stringContaining('set NODE_EXTRA_CA_CERTS') })
  expect(await run(host, { NODE_EXTRA_CA_CERTS: good.certFile })).toMatchObject({ code: 0 })
  const misnamed = await run(await behindTls(url, foreign), { NODE_EXTRA_CA_CERTS: foreign.certFile })
  expect(misnamed.stderr).toContain('its certificate is for another name')
  expect((await run(new URL(url).host)).stderr).toContain('does not speak TLS')
})
