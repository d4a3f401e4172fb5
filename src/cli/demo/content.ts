// The words of the demo. The product that its team works on, and every figure here, are made up.

const code = (language: string, text: string): string => `\`\`\`${language}\n${text}\n\`\`\``

export const WELCOME = `Welcome to the scripted demo

Every agent here follows a script, and no model is running. The server, and all that it does, is real.

The team is about to add rate limits to an imaginary API. I will say what to look at, and near the end they will need **your approval**. Write to me here whenever you like.`

export const TASKS = {
  feature: `Add rate limits to the public API

One customer's retry storm slowed everybody down on Tuesday. For release 2.4:

- Refuse excess requests with \`429\` and a \`Retry-After\` header.
- Show customers how much of their allowance is left.
- Add **no more than 2 ms** to a request.`,
  limiter: `Write the rate limiter

A token bucket in Redis, as middleware before every \`/v1\` route. Allow 600 requests a minute, in bursts of up to 100.`,
  meter: `Show the allowance in the console

Put a meter on the API keys page, fed by the \`RateLimit-Remaining\` header. It must work with a screen reader.`,
  build: 'Build release 2.4',
  load: 'Load-test the build\n\nCompare latency with and without the limiter, up to 8,000 requests a second.',
  browser: 'Run the browser suite',
  audit: 'Audit the build and its dependencies',
  deploy: 'Roll release 2.4 out to production\n\nGet a person’s approval first.',
  announce: 'Announce release 2.4',
}

export const DECISION = 'Per API key. Whole offices share one address, and one busy script would lock them all out.'

export const DIFF = `diff --git a/src/api/router.ts b/src/api/router.ts
--- a/src/api/router.ts
+++ b/src/api/router.ts
@@ -1,6 +1,7 @@
 import { authenticate } from './auth.js'
+import { rateLimit } from './rate-limit.js'
 import { v1 } from './v1/index.js'
${' '}
 export function mount(app: App): void {
-  app.use('/v1', authenticate, v1)
+  app.use('/v1', authenticate, rateLimit({ perMinute: 600, burst: 100 }), v1)
 }
`

export const LATENCIES = [
  { load: 1000, before: 8.1, after: 8.7 },
  { load: 2000, before: 9.4, after: 10.1 },
  { load: 4000, before: 13.2, after: 14.1 },
  { load: 8000, before: 21.5, after: 22.7 },
]

export const LOAD_TABLE = `requests_per_second,p99_ms_before,p99_ms_after\n${LATENCIES.map((row) => `${Object.values(row).join()}\n`).join('')}`

const LIMITER = `export function rateLimit(allowance: Allowance): Middleware {
  return async (req, res, next) => {
    const { remaining, retryAfter } = await buckets.take(req.apiKey.id, allowance)
    res.set('RateLimit-Remaining', String(remaining))
    if (retryAfter === 0) return next()
    res.set('Retry-After', String(retryAfter)).sendStatus(429)
  }
}`

export const RESULTS = {
  limiter: `The limiter is in, counting per API key.

${code('ts', LIMITER)}

If Redis is down, requests pass. The 14 new tests pass too, and the change to the router is attached.`,
  meter: `The API keys page now has a meter, which turns amber below 20%.

${code('tsx', '<meter aria-label="Requests left this minute" value={remaining} low={limit / 5} max={limit} />')}`,
  feature: `Rate limits are ready for release 2.4.

| part | by | outcome |
| --- | --- | --- |
| Limiter | Backend | 600 requests a minute for each API key |
| Meter | Frontend | On the API keys page |
| Review | Tester, Writer, Security | No objections |

Still open: Writer would like the \`429\` page to link to the manual.`,
  build: 'Built `api:2.4.0` in 48 s. The image is 92 MB.',
  load: `The limiter adds at most **1.2 ms** at the 99th percentile, inside the 2 ms allowed.

| requests a second | before | after |
| ---: | ---: | ---: |
${LATENCIES.map(({ load, before, after }) => `| ${load.toLocaleString('en')} | ${before} ms | ${after} ms |`).join('\n')}

In the chart, grey is before and blue is after.`,
  audit: 'None of the 212 packages has a known vulnerability, and the image holds no secrets.',
  deploy: 'Release 2.4 serves all traffic. The error rate is unchanged, at 0.02%.',
  announce: `The changelog has its entry.

## 2.4: fair shares

- Each API key may make **600 requests a minute**. Past that you get \`429\`, and \`Retry-After\` says how long to wait.
- The console shows how much of your allowance is left.`,
}

export const REVIEW = {
  question: 'Is the rate limiter safe to ship?',
  storage: 'Can API keys end up on disk, in the Redis that holds the buckets?',
  tester: {
    answer: 'Yes. The tests cover bursts, refills, and Redis going away.',
    confidence: 0.9,
    sources: ['test/rate-limit.test.ts'],
  },
  writer: {
    answer: 'Yes. It would be kind if the `429` page linked to the manual.',
    confidence: 0.8,
    sources: ['docs/errors.md'],
  },
  platform: {
    answer: 'No. I could not ask Dir-Code which Redis it is, so I checked both, and neither writes to disk.',
    confidence: 0.85,
    sources: ['deploy/redis.conf'],
  },
  security: {
    answer: 'Yes. Buckets are named by a key’s id and never by its secret, and nothing reaches the disk.',
    confidence: 0.95,
    sources: ['src/api/rate-limit.ts', 'deploy/redis.conf'],
  },
}

export const APPROVAL = {
  question: 'Deploy release 2.4 to production?',
  context: `- Load test: at most 1.2 ms added to a request.
- Audit: nothing found.
- Browser suite: **did not run**, for want of a machine.

It goes to 5% of traffic first, and rolls back by itself if errors rise.`,
}

export const OFF_SCRIPT = {
  chat: 'I have read that. I am a scripted agent, so this is all that I can say about it.',
  question: 'Would you like it quick, or thorough?',
  result: (answer: string): string =>
    `Done, as far as a scripted agent can do anything. You answered: ${answer}\n\nFor real work, connect a program of your own with \`parley work\`.`,
}

export const REPLIES = [
  {
    about: /wait|why|stuck|block/i,
    text: `Parley knows who waits on whom, since when, whether they have seen it, and what happens next.\n\n${code('sh', 'parley why')}`,
  },
  {
    about: /loop|deadlock|cycle/i,
    text: 'Each question remembers the one that caused it. If it would come back to somebody earlier in that chain, or make two agents wait on each other, Parley refuses it and names the cycle.',
  },
  {
    about: /approv|reject|deploy/i,
    text: `Only a person can decide an approval. If you reject this one, the Deploy stage fails and Announce is cancelled.\n\n${code('sh', 'parley inbox\nparley answer ASK_ID --approve')}`,
  },
  {
    about: /\bown\b|agent|connect|sdk/i,
    text: `Any program that reads a task and prints a result can join this team:\n\n${code('sh', 'parley work --as Shouter -- tr a-z A-Z\nparley delegate Shouter "hello there" --wait')}`,
  },
]
