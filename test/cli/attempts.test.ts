import { expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { startDelegation } from '../support/delegation.js'
import { loseAttempts, worker } from '../support/workers.js'

test('show, why, threads and agents give attempts, workers and the place in the queue', async () => {
  const { admin, architect, coder, clock, thread } = await startDelegation()
  const { ok, json } = cliOf(admin)
  const next = await architect.delegate(coder, 'Test it')
  expect(await ok('why', thread.id)).toMatch(/waits for Coder to start[^]*No worker is connected for Coder\./)
  expect(await ok('agents', 'show', 'Coder')).toMatch(/Workers +none connected/)

  await loseAttempts(coder, clock, 'laptop')
  await worker(coder, '<b>server\u202e').take({ first: 1 })
  for (const command of ['show', 'why']) {
    const shown = await ok(command, thread.id)
    expect(shown).toMatch(
      /Attempt 1 by Coder on the worker laptop began .*, and was lost after 15 s\. Its worker laptop stopped/,
    )
    expect(shown).toMatch(/Attempt 2 by Coder on the worker <b>server[^\u202e,]*\.\n/)
    expect(await ok(command, next.id)).toContain('It is number 1 in the queue of Coder, which has 1 worker.')
  }
  expect(await json('show', next.id)).toMatchObject({ state: 'QUEUED', queuePosition: 1, attempts: [] })
  expect(await ok('threads')).toMatch(/RUNNING .* Build it\n.* QUEUED .* Test it\n/)
  expect(await ok('agents')).toMatch(/TASKS +WORKERS[^]*Coder +online +2 +1\n/)
  expect(await ok('agents', 'show', 'Coder')).toMatch(/WORKER +STARTED +LOAD\n<b>server[^\u202e]* full\n/)
})

test('tail and inbox tell of lost attempts, a missed message and the failure in plain words', async () => {
  const { admin, coder, clock, thread } = await startDelegation()
  const { ok } = cliOf(admin)
  await admin.send(thread, 'CHAT', 'In blue')
  await loseAttempts(coder, clock, 'a', 'b', 'c')

  const log = await ok('tail', thread.id)
  expect(log).toMatch(/STARTED +Attempt 1 by Coder on the worker a began: Build it/)
  expect(log).toMatch(/LOST +Attempt 2 by Coder on the worker b was lost, so the task gets another\./)
  const inbox = await ok('inbox')
  expect(inbox).toMatch(/MISSED .*\n +The agent that had the task never saw this message: In blue/)
  expect(inbox).toMatch(/FAILED .*\n +The task "Build it" has failed, and is not tried again\. 3 attempts in a row/)
  expect(inbox).toContain(`Next: parley show ${thread.id}`)
  await ok('ack', thread.id)
  expect(await admin.inbox()).toEqual([])
})
