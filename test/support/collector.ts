import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { onTestFinished, vi } from 'vitest'

const valuesOf = (attributes = []) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]))

/** An OTLP collector on loopback, to which servers that start in this process send JSON. `env` adds variables. */
export async function startCollector(env: Record<string, string> = {}) {
  const collector = { mode: 'up', url: '', requests: [], spans: [], release: () => {} }
  const held = []
  const server = createServer(async (req, res) => {
    const body = await buffer(req).catch(() => undefined)
    if (!body || collector.mode === 'down') return res.destroy()
    collector.requests.push({ path: req.url, headers: req.headers, body })
    if (req.headers['content-type'] === 'application/json')
      for (const { resource, scopeSpans } of JSON.parse(body.toString()).resourceSpans)
        for (const span of scopeSpans.flatMap(({ spans }) => spans))
          collector.spans.push({
            ...span,
            attributes: valuesOf(span.attributes),
            resource: valuesOf(resource.attributes),
            seconds: Number(BigInt(span.endTimeUnixNano) - BigInt(span.startTimeUnixNano)) / 1e9,
          })
    if (collector.mode === 'slow') held.push(res)
    else res.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  collector.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  collector.release = () => {
    collector.mode = 'up'
    for (const res of held.splice(0)) res.end()
  }
  const all = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json', ...env }
  for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value)
  onTestFinished(() => {
    vi.unstubAllEnvs()
    server.close().closeAllConnections()
  })
  return collector
}

/** Each span as a line under its parent, with its seconds and outcome. One whose parent is missing is left out. */
export function outline(spans, parentId = undefined, indent = ''): string[] {
  return spans
    .filter(({ parentSpanId }) => parentSpanId === parentId)
    .sort((a, b) => Number(BigInt(a.startTimeUnixNano) - BigInt(b.startTimeUnixNano)) || a.seconds - b.seconds)
    .flatMap(({ name, spanId, seconds, attributes }) => [
      `${indent}${name} ${seconds}s ${attributes['parley.outcome'] ?? ''}`.trimEnd(),
      ...outline(spans, spanId, `${indent}  `),
    ])
}

export const traceparentOf = ({ traceId, spanId }) => `00-${traceId}-${spanId}-01`
