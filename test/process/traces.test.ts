import { expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { startCollector } from '../support/collector.js'
import { loadedIn, LOADER } from '../support/loaded.js'
import { spawnParley } from '../support/process.js'

test("a program gets its attempt's TRACEPARENT, and a server that stops sends its last spans as protobuf", async () => {
  const { requests } = await startCollector()
  const env = { OTEL_EXPORTER_OTLP_PROTOCOL: '', OTEL_EXPORTER_OTLP_HEADERS: 'x-key=abc', OTEL_SERVICE_NAME: 'my-hub' }
  const server = await spawnParley({ env: { ...env, ...LOADER } })
  const cli = cliOf(server.admin)
  const worker = cli(['work', '--as', 'Echo', '--', 'sh', '-c', 'echo "$TRACEPARENT"'])
  await worker.shows('is ready')
  const [, traceId, spanId] = /^00-(\w{32})-(\w{16})-01\n$/.exec(await cli.ok('delegate', 'Echo', 'Go', '--wait'))
  const { code, stderr } = await server.kill('SIGTERM')
  expect([code, stderr.includes('@opentelemetry')]).toEqual([0, true])

  expect(requests[0]).toMatchObject({
    path: '/v1/traces',
    headers: { 'content-type': 'application/x-protobuf', 'x-key': 'abc' },
  })
  const sent = Buffer.concat(requests.map(({ body }) => body))
  // A span's id follows its trace's, after the two bytes that give its field and length.
  for (const part of [Buffer.from(`${traceId}1208${spanId}`, 'hex'), 'invoke_agent Echo', 'invoke_workflow', 'my-hub'])
    expect(sent.includes(part)).toBe(true)
})

test('without the variables, nothing of OpenTelemetry is loaded', async () => {
  const { stderr } = await (await spawnParley({ env: LOADER })).kill('SIGTERM')
  const loaded = loadedIn(stderr)
  expect(loaded).toContain('src/server/server.ts')
  expect(loaded.filter((one) => /@opentelemetry|tracer\.ts/.test(one))).toEqual([])
})
