import { readFile } from 'node:fs/promises'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { extname, join } from 'node:path'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { quote, Refusal } from '../base/errors.js'
import { WrongMethod } from '../base/http.js'

/** The same folder whether this file runs from src/ or from dist/. */
const BUILT = join(import.meta.dirname, '../../dist/dashboard')

/** The dashboard's own routes, each of which gets its one page. */
const PAGE =
  /^\/((threads|runs|workflows|consultations|settings)(\/[\w-]+)?\/?|(agents|new|sign-in|search|analytics)\/?)?$/
const ASSET = /^\/assets\/[\w-]+\.(js|css|svg|woff2)$/

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
}

/** Nothing inline, nothing from elsewhere, and no string ever parsed as HTML. Attached images are blobs. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ')

/** An asset's name holds a hash of its content, so what is remembered of it never goes stale. */
const compressed = new Map<string, Buffer>()

export function isDashboardPath(path: string): boolean {
  return PAGE.test(path) || ASSET.test(path)
}

export async function serveDashboard(req: IncomingMessage, res: ServerResponse, path: string): Promise<void> {
  if (req.method !== 'GET' && req.method !== 'HEAD') throw new WrongMethod('GET, HEAD')
  const asset = ASSET.test(path)
  const file = asset ? path : 'index.html'
  const zipped =
    asset && extname(file) !== '.woff2' && /\bgzip\b(?!;\s*q=0(?![.\d]))/.test(`${req.headers['accept-encoding']}`)
  const body = zipped ? await readCompressed(file) : await readBuilt(file)
  if (zipped) res.setHeader('content-encoding', 'gzip')
  res.writeHead(200, {
    'content-type': TYPES[extname(file)],
    'content-length': body.length,
    'cache-control': asset ? 'public, max-age=31536000, immutable' : 'no-cache',
    vary: 'origin, accept-encoding',
    'content-security-policy': POLICY,
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'no-referrer',
  })
  res.end(body)
}

async function readCompressed(file: string): Promise<Buffer> {
  const body = compressed.get(file) ?? (await promisify(gzip)(await readBuilt(file)))
  compressed.set(file, body)
  return body
}

async function readBuilt(file: string): Promise<Buffer> {
  try {
    return await readFile(join(BUILT, file))
  } catch (error) {
    if (!['ENOENT', 'ENAMETOOLONG'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error
    throw new Refusal(
      'NOT_FOUND',
      file === 'index.html'
        ? 'The dashboard has not been built. Run "npm run build".'
        : `This version of the dashboard has no ${quote(file)}. Load the page again.`,
    )
  }
}
