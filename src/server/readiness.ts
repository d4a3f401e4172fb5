import { setTimeout as pause } from 'node:timers/promises'
import { Refusal } from '../base/errors.js'
import type { Needs } from '../core/operations/call.js'

export interface Readiness {
  ready: boolean
  status: 'ready' | 'draining' | 'database unavailable' | 'storage full'
  /** Without Redis a node is slower to deliver, but still ready. */
  redis: 'connected' | 'disconnected' | 'not configured'
}

const PROBE_MS = 2000

/** Finds out whether this node can serve, by trying. Callers that come during a probe share it. */
export class ReadinessProbe {
  draining = false
  private probing: Promise<Readiness['status']> | undefined

  constructor(
    private readonly needs: Needs<'find' | 'writer' | 'bus'>,
    private readonly workspaceId: string,
    private readonly usesRedis: boolean,
  ) {}

  async check(): Promise<Readiness> {
    const redis = !this.usesRedis ? 'not configured' : this.needs.bus.connected ? 'connected' : 'disconnected'
    if (this.draining) return { ready: false, status: 'draining', redis }
    this.probing ??= this.probe().finally(() => (this.probing = undefined))
    const status = await Promise.race([this.probing, pause(PROBE_MS, 'database unavailable' as const, { ref: false })])
    return { ready: status === 'ready', status, redis }
  }

  private async probe(): Promise<Readiness['status']> {
    const { find, writer } = this.needs
    try {
      await find('Workspace', { where: { id: this.workspaceId }, select: { id: true } })
      // A node that is out of the load balancer gets no writes, so it has to try one to learn that it has recovered.
      if (writer.trouble) await writer.probe(this.workspaceId)
      return 'ready'
    } catch (error) {
      return error instanceof Refusal && error.code === 'STORAGE_FULL' ? 'storage full' : 'database unavailable'
    }
  }
}
