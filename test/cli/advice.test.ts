// A refusal names the real cause, and advises only what the caller has.
import { expect, test } from 'vitest'
import { startTeam } from '../support/asks.js'
import { cliOf } from '../support/cli.js'
import { refusal } from '../support/client.js'
import { mcp } from '../support/mcp.js'
import { worker } from '../support/workers.js'

test("a command that needs a thread says that it was given a stage's id", async () => {
  const { admin } = await startTeam()
  const tasks = [{ child: 'Coder', content: 'Plan it' }]
  const { id } = (await admin.mutate('startStage', { name: 'plan', tasks }, 'stage { id }')).stage
  for (const args of [
    ['restart', id],
    ['restart', id, '--child', 'Tester'],
    ['close', id],
    ['send', id, 'Hello'],
    ['extend', id, '--by', '1h'],
    ['tail', id],
    ['why', id],
    ['delete', id],
  ])
    expect((await cliOf(admin)(args)).stderr, args[0]).toMatch(/is the id of a stage.*one of the stage's tasks/)
})

test('withdrawing an ask is advised by a name that the door has', async () => {
  const { architect, coder } = await startTeam()
  const { id } = await coder.consult(architect)
  const cli = cliOf(coder)
  expect((await cli(['answer', id, 'Yes'])).stderr).toMatch(/withdrawn\. Use "parley abort" to withdraw it\.\n$/)
  expect((await refusal(mcp(coder).call('answer', { askId: id, answer: 'Yes' }))).text).not.toContain('cancelAsk')
  expect(await refusal(coder.answer({ id }, 'Yes'))).toMatchObject({ instead: 'cancelAsk' })
  expect(await cli.ok('abort', id)).toBe('The ask is CANCELLED.\n')
})

test('a consultation to an agent that only runs tasks is refused at once', async () => {
  const { admin, coder } = await startTeam()
  await worker(coder, 'a').claim()
  expect(await cliOf(admin)(['consult', 'Coder', 'Which port?'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('takes no consultations. Delegate a task to it'),
  })
})
