import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { working } from '../support/working.js'

/** Worker counts its runs, and Critic runs this script. */
async function reviewed(script: string) {
  const team = await working('cat >> told; echo run >> runs; wc -l < runs')
  const critic = team.cli(['work', '--as', 'Critic', '--grace', '0.1', '--', 'sh', '-c', script], { cwd: team.cwd })
  await critic.shows('is ready')
  return team
}

test.each([
  ['its exit code', 'grep -q "sent back" || { echo "Add tests"; exit 1; }'],
  ['parley review', 'grep -q "sent back" && parley review --accept || parley review --send-back "Add tests"'],
])('a program reviews by %s', async (_how, script) => {
  const { run } = await reviewed(script)
  const thread = await run('Go', { reviewers: ['Critic'] })
  expect([thread.status, thread.result.trim()]).toEqual(['COMPLETED', '2'])
  expect(thread.messages.map(({ content }) => content).join()).toContain('Add tests')
})

test("a person's verdict names the result that they read, once there has been more than one", async () => {
  const { admin, cli, start } = await working('cat')
  const thread = await start('Go', { reviewers: ['admin'] })
  const inReview = (round) => expect.poll(() => admin.thread(thread, 'review { round }')).toEqual({ review: { round } })
  await inReview(1)
  await cli(['review', thread.id, '--send-back', 'More'])
  await inReview(2)
  expect((await cli(['review', thread.id, '--accept'])).stderr).toContain('give --result')
  const [, resultId] = /--result (\S+)/.exec((await cli(['review', thread.id])).stdout)
  await cli(['review', thread.id, '--result', resultId, '--accept'])
  expect(await admin.thread(thread)).toMatchObject({ status: 'COMPLETED', result: 'Go\n\nMore' })
})

test('a program is tried again with the last error, and runs again for a result that does not fit', async () => {
  const script =
    'test -n "$PARLEY_LAST_ERROR" || grep -q fit || { echo Flaky >&2; exit 1; }; test -e once && echo [] || { touch once; echo No; }'
  const { admin, clock, cli, cwd, end } = await working(script)
  writeFileSync(join(cwd, 'list.json'), '{"type": "array"}')
  const flags = ['--retries', '1', '--output-schema', 'list.json']
  const id = (await cli(['delegate', 'Worker', 'Go', ...flags], { cwd })).stdout.trim()
  await expect.poll(async () => (await admin.thread({ id }, 'notBefore')).notBefore).not.toBeNull()
  await clock.advance(3)
  expect(await end({ id })).toMatchObject({ status: 'COMPLETED', result: '[]', attempt: 3 })
})
