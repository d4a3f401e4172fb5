import { describe, expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { codeOf } from '../support/delegation.js'
import { startParley } from '../support/parley.js'
import { why, worker } from '../support/workers.js'

const REVIEW = 'status state result review { phase resultId why reviewer { name } } verdicts { verdict from { name } }'

async function start(task = {}) {
  const { admin, clock } = await startParley()
  const [lead, coder, critic] = await admin.agents('Lead', 'Coder', 'Critic')
  const alice = await admin.person('Alice')
  const thread = await lead.delegate(coder, 'Build it', { reviewers: ['Critic'], ...task })
  const [author, reviewer] = [worker(coder, 'c'), worker(critic, 'r')]
  const read = () => admin.thread(thread, REVIEW)
  return {
    ...{ admin, clock, lead, coder, critic, alice, thread, author, reviewer, read },
    handIn: async (reply) => author.finish(await author.take(), { reply }),
    async review(verdict, feedback?) {
      const turn = await reviewer.take()
      await turn.me.mutate('giveVerdict', { threadId: turn.thread.id, verdict, feedback })
      await reviewer.finish(turn)
      return turn.message.content
    },
    judge: async (client, verdict, input = {}) =>
      client.mutate('giveVerdict', {
        threadId: thread.id,
        verdict,
        resultId: (await read()).review?.resultId,
        ...input,
      }),
  }
}

describe('reviewers', () => {
  test('each accepts in turn, and one that sends back has the work come round again', async () => {
    const { admin, alice, thread, author, handIn, review, judge, read } = await start({
      reviewers: ['Critic', 'Alice'],
    })
    await handIn('First try')
    expect(await why(admin, thread)).toContain('waits for Critic to review')
    expect(await review('SEND_BACK', 'Add tests')).toMatch(/Build it[^]*First try/)
    const revision = await author.take()
    expect([revision.kind, revision.message.content]).toEqual(['REVISION', 'Add tests'])
    await author.finish(revision, { reply: 'Second try' })
    expect(await alice.inbox()).toEqual([])
    expect(await review('ACCEPT')).toMatch(/Add tests[^]*Second try/)
    expect((await alice.inbox()).map(({ reason }) => reason)).toEqual(['REVIEW'])
    expect(await codeOf(judge(admin, 'ACCEPT'))).toBe('FORBIDDEN')
    await judge(alice, 'ACCEPT', { feedback: 'Looks good' })
    const { status, result, verdicts } = await read()
    expect([status, result, await alice.inbox()]).toEqual(['COMPLETED', 'Second try', []])
    expect(verdicts.map(({ from, verdict }) => `${from.name} ${verdict}`)).toEqual([
      'Critic SEND_BACK',
      'Critic ACCEPT',
      'Alice ACCEPT',
    ])
  })

  test('a result that is left to people is listed as such, and says who may judge it', async () => {
    const { admin, lead, alice, thread, handIn, review } = await start({ maxRounds: 0 })
    const count = async (needsPerson) =>
      (await admin.query(`{ threadCount(filter: { needsPerson: ${needsPerson} }) }`)).threadCount
    await handIn('Done')
    expect([await count(true), await count(false)]).toEqual([0, 2])
    await review('SEND_BACK', 'No')
    expect([await count(true), await count(false)]).toEqual([1, 1])
    const readers = [alice, lead, await admin.person('Vera', 'VIEWER')]
    const seen = await Promise.all(readers.map((one) => one.thread(thread, 'review { mayJudge }')))
    expect(seen.map((one) => one.review.mayJudge)).toEqual([true, false, false])
  })

  test('neither the child nor the parent can skip them, and a remark sends nothing back', async () => {
    const { admin, lead, coder, thread, judge, read } = await start()
    expect(await codeOf(lead.close(thread, 'COMPLETED'))).toBe('CONFLICT')
    await coder.close(thread, 'COMPLETED', { result: 'Done' })
    for (const client of [coder, lead]) {
      expect(await codeOf(client.close(thread, 'COMPLETED'))).toBe('FORBIDDEN')
      expect(await codeOf(judge(client, 'ACCEPT'))).toBe('FORBIDDEN')
    }
    for (const client of [lead, admin]) await client.send(thread, 'CHAT', 'Nice')
    expect(await read()).toMatchObject({ state: 'IN_REVIEW', result: 'Done', review: { reviewer: { name: 'Critic' } } })
  })

  test("a reviewer gets the result's files", async () => {
    const { coder, thread, reviewer } = await start()
    await coder.send(thread, 'COMPLETION', 'Done', { attachments: [{ name: 'work.diff', base64: btoa('+line') }] })
    const turn = await reviewer.take()
    const { messages } = await turn.me.thread(turn.thread, 'messages { nodes { attachments { name size } } }')
    expect(messages.nodes[0].attachments).toEqual([{ name: 'work.diff', size: 5 }])
  })

  test('a verdict on a result that has changed is refused', async () => {
    const { admin, coder, thread, reviewer, judge, read } = await start()
    await coder.send(thread, 'COMPLETION', 'First try')
    const [{ review }, turn] = [await read(), await reviewer.take()]
    await coder.send(thread, 'COMPLETION', 'Second try')
    expect((await refusal(judge(admin, 'ACCEPT', { resultId: review.resultId }))).message).toContain('has changed')
    await refusal(turn.me.mutate('giveVerdict', { threadId: turn.thread.id, verdict: 'ACCEPT' }))
    expect((await read()).state).toBe('IN_REVIEW')
  })

  test('after maxRounds people decide', async () => {
    const { admin, author, handIn, review, judge, read } = await start({ maxRounds: 1 })
    for (const reply of ['First try', 'Second try']) {
      await handIn(reply)
      await review('SEND_BACK', 'No')
    }
    expect([(await read()).review.phase, await author.claim()]).toEqual(['PEOPLE', []])
    expect((await admin.inbox()).map(({ reason }) => reason)).toEqual(['REVIEW'])
    await judge(admin, 'ACCEPT')
    expect(await read()).toMatchObject({ status: 'COMPLETED', result: 'Second try' })
  })

  test('words are no verdict: the reviewer is asked once more, and then people are', async () => {
    const { reviewer, handIn, read } = await start()
    await handIn('Done')
    await reviewer.finish(await reviewer.take(), { reply: 'FAIL' })
    const again = await reviewer.take()
    expect(again.message.content).toContain('no verdict')
    await reviewer.finish(again, { reply: 'Looks fine to me' })
    expect((await read()).review).toMatchObject({ phase: 'PEOPLE', why: expect.stringContaining('gave no verdict') })
  })

  test('nobody reviews their own work', async () => {
    const { admin, lead, coder, critic, thread, read } = await start()
    expect(await codeOf(lead.delegate(critic, 'More', { reviewers: ['critic'] }))).toBe('INVALID_INPUT')
    for (const name of ['Critic', 'Coder'])
      await admin.mutate('registerAgent', { name, capabilities: [{ name: 'code' }] })
    expect((await lead.delegate(null, 'More', { capability: 'code', reviewers: ['Critic'] })).child.name).toBe(
      coder.name,
    )
    await lead.mutate('reassignThread', { threadId: thread.id, child: 'Critic' })
    await critic.send(thread, 'COMPLETION', 'Done')
    expect((await read()).review.phase).toBe('PEOPLE')
  })

  test('naming a reviewer needs the grants that running it does', async () => {
    const { admin, coder } = await start()
    await admin.mutate('registerAgent', { name: 'Coder', capabilities: [{ name: 'code' }] })
    const intern = await admin.agent('Intern', { grants: ['code'] })
    expect(await codeOf(intern.delegate(coder, 'Go', { capability: 'code', reviewers: ['Critic'] }))).toBe('FORBIDDEN')
  })
})

describe('an output schema', () => {
  const task = { reviewers: [], maxRounds: 2, outputSchema: { type: 'array', items: { type: 'string' } } }

  test('a misfit goes back to a worker with the reason, and the result is the JSON alone', async () => {
    const { author, handIn, read } = await start(task)
    await handIn('[1]')
    const revision = await author.take()
    expect(revision.message.content).toMatch(/does not fit .* must be string/)
    await author.finish(revision, { reply: 'Here it is:\n```json\n["a"]\n```\n' })
    expect(await read()).toMatchObject({ status: 'COMPLETED', result: '["a"]' })
  })

  test('one misfit after another fails the task', async () => {
    const { handIn, read } = await start(task)
    for (const reply of ['No', '{}', '[1234567890123456789]']) await handIn(reply)
    expect((await read()).status).toBe('FAILED')
  })

  test('an agent without a worker is refused at once, by either way of completing', async () => {
    const { lead, coder, thread } = await start(task)
    expect((await refusal(coder.send(thread, 'COMPLETION', 'Done'))).message).toContain('not JSON')
    expect(await codeOf(coder.close(thread, 'COMPLETED', { result: '[1]' }))).toBe('INVALID_INPUT')
    expect((await coder.close(thread, 'COMPLETED', { result: '[]' })).status).toBe('COMPLETED')
    expect(await codeOf(lead.delegate(coder, 'More', { outputSchema: { type: 'list' } }))).toBe('INVALID_INPUT')
  })
})

test('work that lands is complete only when it has, and goes back to its author if it will not', async () => {
  const { admin, thread, author, review, read } = await start()
  const handIn = async (kind) => {
    const turn = await author.take()
    expect(turn.kind).toBe(kind)
    await turn.me.send(thread, 'COMPLETION', 'Done', { lands: true })
    await author.finish(turn)
    await review('ACCEPT')
    return author.take()
  }
  const landing = await handIn('TASK')
  expect([landing.kind, landing.message.content, (await read()).review.phase]).toEqual(['LANDING', 'Done', 'LANDING'])
  expect(await codeOf(admin.close(thread, 'COMPLETED'))).toBe('CONFLICT')
  await author.finish(landing, { error: 'It conflicts in a.ts' })
  await author.finish(await handIn('REVISION'))
  expect((await read()).status).toBe('COMPLETED')
})
