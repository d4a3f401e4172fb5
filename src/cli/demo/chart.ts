import { crc32, deflateSync } from 'node:zlib'
import { LATENCIES } from './content.js'

const [WIDTH, HEIGHT, MARGIN, BAR, PIXELS_A_MS] = [480, 240, 24, 36, 8]
const [PAPER, RULE, BEFORE, AFTER] = [0, 1, 2, 3]
const PALETTE = Buffer.from('f8fafc' + 'e2e8f0' + '94a3b8' + '4f46e5', 'hex')

/** A PNG with a pair of bars for each load: the latency without the limiter, and with it. */
export function latencyChart(): Buffer {
  const group = (WIDTH - 2 * MARGIN) / LATENCIES.length
  const colourAt = (x: number, y: number): number => {
    const height = HEIGHT - MARGIN - y
    const row = LATENCIES[Math.floor((x - MARGIN) / group)]
    if (!row || height < 0 || y < MARGIN) return PAPER
    const bar = Math.floor((((x - MARGIN) % group) - group / 2) / BAR)
    if (bar === -1 && height < row.before * PIXELS_A_MS) return BEFORE
    if (bar === 0 && height < row.after * PIXELS_A_MS) return AFTER
    return height % (5 * PIXELS_A_MS) === 0 ? RULE : PAPER
  }
  // Each row starts with a zero, which says that it is not filtered.
  const rows = Buffer.alloc((WIDTH + 1) * HEIGHT)
  for (let y = 0; y < HEIGHT; y++) for (let x = 0; x < WIDTH; x++) rows[y * (WIDTH + 1) + 1 + x] = colourAt(x, y)
  const eightBitPalette = Buffer.from([8, 3, 0, 0, 0])
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([uint32(WIDTH), uint32(HEIGHT), eightBitPalette])),
    chunk('PLTE', PALETTE),
    chunk('IDAT', deflateSync(rows)),
    chunk('IEND', Buffer.alloc(0)),
  ])
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data])
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))])
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}
