// The words of the demo. The product that its team works on, and every figure here, are made up.

export const GOAL = 'Add rate limits to the public API'

export interface Part {
  task: string
  file: string
  lines: string[]
  result: string
}

export const PARTS = {
  limiter: {
    task: 'Write the rate limiter, with a token bucket for each API key',
    file: 'src/api/rate-limit.ts',
    lines: [
      'export const rateLimit: Middleware = async (req, res, next) => {',
      '  const { retryAfter } = await buckets.take(req.apiKey.id)',
      '  if (retryAfter === 0) return next()',
      '  res.sendStatus(429)',
      '}',
    ],
    result: 'Each API key may now make 600 requests a minute. The rest are refused with 429.',
  },
  meter: {
    task: 'Show the allowance that is left in the console',
    file: 'src/console/meter.tsx',
    lines: ['export const Meter = ({ left, limit }) => <meter aria-label="Requests left" value={left} max={limit} />'],
    result: 'The page of API keys has a meter, which works with a screen reader.',
  },
  manual: {
    task: 'Describe the limits in the manual',
    file: 'docs/limits.md',
    lines: ['# Rate limits', '', 'Each API key may make 600 requests a minute.'],
    result: 'The manual has a page on rate limits.',
  },
} satisfies Record<string, Part>

export const OBJECTION = 'A refused client cannot tell how long to wait. Send a Retry-After header with the 429.'

export const MENDED: Part = {
  ...PARTS.limiter,
  lines: PARTS.limiter.lines.with(3, "  res.set('Retry-After', String(retryAfter)).sendStatus(429)"),
  result: `${PARTS.limiter.result} Retry-After says how long to wait.`,
}

export const FLAKE = 'The test browser did not start.'
export const ASSESSMENT = 'Yes. Excess requests are refused, and customers can see what they have left.'
export const OFF_SCRIPT =
  'I follow a script, and this task is not in it. For real work, write a team with "parley init".'

export function diffOf({ file, lines }: Part): string {
  const heading = [`diff --git a/${file} b/${file}`, '--- /dev/null', `+++ b/${file}`, `@@ -0,0 +1,${lines.length} @@`]
  return `${[...heading, ...lines.map((line) => `+${line}`)].join('\n')}\n`
}
