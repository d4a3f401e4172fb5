// Hands finished spans to OpenTelemetry's SDK, whose queue is bounded and drops what a collector cannot take.
import { randomBytes } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import { ROOT_CONTEXT, SpanStatusCode, trace, type Tracer as SdkTracer } from '@opentelemetry/api'
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources'
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base'
import type { Log } from '../../base/log.js'
import type { Call } from '../../core/operations/call.js'
import type { Turn } from '../../core/work/turns/give.js'
import { DatabaseFault } from '../../store/faults.js'
import type { Tx } from '../../store/tx.js'
import { clipped } from './attributes.js'
import type { TraceSettings } from './settings.js'
import { finishedSpans, type FinishedSpan } from './spans.js'
import { spanIdOf, traceIdOf, traceOfAsk } from './tree.js'

/** How long a stopping node waits for the collector. */
const CLOSING_MS = 2000

export async function startTracer(settings: TraceSettings, log: Log): Promise<Tracer> {
  const { OTLPTraceExporter } = await (settings.protocol === 'http/json'
    ? import('@opentelemetry/exporter-trace-otlp-http')
    : import('@opentelemetry/exporter-trace-otlp-proto'))
  return new Tracer(reportingFaults(new OTLPTraceExporter(), log), settings.withText, log)
}

function reportingFaults(exporter: SpanExporter, log: Log): SpanExporter {
  let failing = false
  return {
    shutdown: () => exporter.shutdown(),
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        const { error } = result
        if (error && !failing) log.warn({ err: error }, 'the collector takes no traces, so spans are dropped')
        if (!error && failing) log.info('the collector takes traces again')
        failing = error !== undefined
        done(result)
      }),
  }
}

export class Tracer {
  private readonly provider: BasicTracerProvider
  private readonly sdk: SdkTracer
  /** The ids of the span that is about to start, since the SDK takes them only from a generator. */
  private next = { traceId: '', spanId: '' }

  constructor(
    exporter: SpanExporter,
    private readonly withText: boolean,
    private readonly log: Log,
  ) {
    this.provider = new BasicTracerProvider({
      resource: defaultResource()
        .merge(resourceFromAttributes({ 'service.name': 'parley' }))
        .merge(detectResources({ detectors: [envDetector] })),
      idGenerator: { generateTraceId: () => this.next.traceId, generateSpanId: () => this.next.spanId },
      spanProcessors: [new BatchSpanProcessor(exporter)],
    })
    this.sdk = this.provider.getTracer('parley')
  }

  /** Runs at the end of each batch of writes, and gives what to do once that is stored. It fails no write. */
  async observe(tx: Tx): Promise<(() => void) | undefined> {
    try {
      const spans = await tx.run(finishedSpans, async () => {})
      return () => spans.forEach((span) => this.send(span))
    } catch (err) {
      if (err instanceof DatabaseFault) throw err
      return void this.log.error({ err }, 'spans could not be made')
    }
  }

  /** The W3C header that puts a span under the turn's attempt. */
  async traceparentOf({ find }: Pick<Call, 'find'>, { hold, thread }: Turn): Promise<string> {
    const key =
      thread?.runId ?? (await traceOfAsk(hold.subjectId, async (id) => (await find('Ask', { where: { id } }))[0]))
    const traceId = traceIdOf(key)
    return `00-${traceId}-${spanIdOf(hold.id)}-0${this.flagsOf(traceId)}`
  }

  async close(): Promise<void> {
    await Promise.race([this.provider.shutdown().catch(() => {}), pause(CLOSING_MS, undefined, { ref: false })])
  }

  /** What the sampler decides for the trace's root. The span that asks it is never ended, and so never sent. */
  private flagsOf(traceId: string): number {
    this.next = { traceId, spanId: traceId.slice(16) }
    return this.sdk.startSpan('invoke_workflow', {}, ROOT_CONTEXT).spanContext().traceFlags
  }

  private send({ name, attributes, texts = {}, error, parent, key, start, end }: FinishedSpan): void {
    const traceId = traceIdOf(parent.trace)
    const context = parent.span
      ? trace.setSpanContext(ROOT_CONTEXT, {
          traceId,
          spanId: spanIdOf(parent.span),
          traceFlags: this.flagsOf(traceId),
        })
      : ROOT_CONTEXT
    this.next = { traceId, spanId: key ? spanIdOf(key) : randomBytes(8).toString('hex') }
    const defined = Object.entries(attributes).filter(([, value]) => value !== undefined)
    const span = this.sdk.startSpan(name, { startTime: start, attributes: Object.fromEntries(defined) }, context)
    if (this.withText) for (const [one, text] of Object.entries(texts)) if (text) span.setAttribute(one, clipped(text))
    if (error) span.setStatus({ code: SpanStatusCode.ERROR })
    span.end(end)
  }
}
