import { call } from './api.js'
import { startScript, type Running } from './servers.js'
import { text } from './texts.js'

export function startStockYoga(): Promise<Running> {
  return startScript('bench/stock-yoga.ts')
}

/** N is how many of these it answers in a second for 64 clients, and R how long one takes for a single client. */
export function noop({ url }: Running): Promise<unknown> {
  return call(url, 'none', 'mutation ($content: String!) { noop(content: $content) }', { content: text() })
}
