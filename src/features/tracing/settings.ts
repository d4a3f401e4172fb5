// The standard variables that decide whether and how to trace. The SDK reads the others itself.
import type { Log } from '../../base/log.js'

export interface TraceSettings {
  protocol: 'http/protobuf' | 'http/json'
  /** Whether spans may hold users' text. */
  withText: boolean
}

/** Undefined when traces are off. These variables are often set for other programs too, so none stops the server. */
export function traceSettingsOf(env: NodeJS.ProcessEnv, log: Log): TraceSettings | undefined {
  const read = (name: string): string | undefined => env[`OTEL_${name}`]?.trim().toLowerCase() || undefined
  const endpoint = read('EXPORTER_OTLP_TRACES_ENDPOINT') ?? read('EXPORTER_OTLP_ENDPOINT')
  const exporters = read('TRACES_EXPORTER') ?? (endpoint ? 'otlp' : 'none')
  if (read('SDK_DISABLED') === 'true' || exporters === 'none') return undefined

  const off = (why: string): undefined => void log.warn(`no traces are sent: ${why}`)
  if (!exporters.split(/\s*,\s*/).includes('otlp')) return off('OTEL_TRACES_EXPORTER must be otlp')
  if (endpoint && !(/^https?:\/\//.test(endpoint) && URL.canParse(endpoint)))
    return off('the OTLP endpoint must be an address such as http://localhost:4318')
  const protocol = read('EXPORTER_OTLP_TRACES_PROTOCOL') ?? read('EXPORTER_OTLP_PROTOCOL') ?? 'http/protobuf'
  if (protocol !== 'http/protobuf' && protocol !== 'http/json')
    return off('set OTEL_EXPORTER_OTLP_TRACES_PROTOCOL to http/protobuf or http/json')
  const capture = read('INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT') ?? 'false'
  return { protocol, withText: ['true', 'span_only', 'span_and_event'].includes(capture) }
}
