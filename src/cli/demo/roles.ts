// What each scripted agent does with a task or a consultation.
import type { Actions } from '../../client/actions/actions.js'
import { hasCode } from '../../client/base/errors.js'
import type { Turn } from '../../client/host/turn.js'
import type { Ask, AttachmentInput, Reply } from '../../client/base/types.js'
import { latencyChart } from './chart.js'
import { APPROVAL, DIFF, LOAD_TABLE, OFF_SCRIPT, RESULTS, REVIEW, TASKS } from './content.js'

export interface Scene {
  /** Pauses for so many steps of the story. */
  beat(steps?: number): Promise<void>
  narrate(heading: string, text: string): Promise<void>
}

type Role = (turn: Turn, scene: Scene) => Promise<string | void>

function attachment(name: string, contentType: string, data: string | Buffer): AttachmentInput {
  return { name, contentType, base64: Buffer.from(data).toString('base64') }
}

/** Reports each note in turn, with the progress beside it. */
async function reportProgress(turn: Turn, { beat }: Scene, notes: Record<number, string>, steps = 1): Promise<void> {
  for (const [progress, note] of Object.entries(notes)) {
    await beat(steps)
    await turn.status(note, { progress: Number(progress) })
  }
  await beat(steps)
}

const ROLES: Record<keyof typeof TASKS, Role> = {
  async feature(turn, scene) {
    await reportProgress(turn, scene, { 10: 'Splitting the work between the API and the console' })
    const api = await turn.delegate({
      child: 'Backend',
      capability: 'write-service',
      content: TASKS.limiter,
      files: ['src/api/router.ts', 'src/api/rate-limit.ts'],
      async onQuestion({ question, choices }, me) {
        await scene.beat()
        const { answer } = await me.ask(`Backend asks, and it is a matter of design: ${question}`, { choices })
        await scene.beat()
        return answer ?? 'Per API key.'
      },
    })
    const ui = await turn.delegate({ child: 'Frontend', capability: 'write-ui', content: TASKS.meter })
    await Promise.all([api.result(), ui.result()])
    await turn.status('Both parts are in. Asking for reviews', { progress: 70 })

    await scene.narrate(
      '2. A broadcast review',
      'Dir-Code asks three reviewers at once, and waits for all their answers. Each answer says how sure it is, and what it rests on.',
    )
    const reviews = await turn.broadcast(['Tester', 'Writer', 'Security'], REVIEW.question, {
      context: `\`\`\`diff\n${DIFF}\`\`\``,
    })
    const answered = reviews.filter(({ status }) => status === 'ANSWERED').length
    await reportProgress(turn, scene, { 95: `${answered} of ${reviews.length} reviews are in` })
    return RESULTS.feature
  },

  async limiter(turn, scene) {
    await reportProgress(turn, scene, { 15: 'Reading the router and its middleware' })
    await turn.ask('Should the limit count per API key, or per IP address?', {
      choices: ['Per API key', 'Per IP address'],
      defaultAnswer: 'Per API key',
    })
    await reportProgress(turn, scene, { 50: 'Writing the token bucket', 85: 'Running 14 new tests' })
    await turn.complete(RESULTS.limiter, { attachments: [attachment('rate-limit.diff', 'text/x-diff', DIFF)] })
  },

  async meter(turn, scene) {
    await reportProgress(
      turn,
      scene,
      { 25: 'Sketching the meter', 60: 'Reading the RateLimit headers', 90: 'Checking contrast' },
      2.2,
    )
    return RESULTS.meter
  },

  async build(turn, scene) {
    await reportProgress(turn, scene, { 40: 'Compiling', 80: 'Pushing the image' })
    return RESULTS.build
  },

  async load(turn, scene) {
    await reportProgress(turn, scene, {
      30: '1,000 requests a second',
      65: '4,000 requests a second',
      95: '8,000 requests a second',
    })
    const attachments = [
      attachment('latency.png', 'image/png', latencyChart()),
      attachment('latency.csv', 'text/csv', LOAD_TABLE),
    ]
    await turn.complete(RESULTS.load, { attachments })
  },

  async browser(turn, scene) {
    await reportProgress(turn, scene, { 20: 'Waiting for a browser' }, 1.3)
    await turn.fail('The browser farm had no free machine, so no test ran.')
  },

  async audit(turn, scene) {
    await reportProgress(turn, scene, { 50: 'Scanning 212 packages' }, 1.6)
    return RESULTS.audit
  },

  async deploy(turn, scene) {
    await turn.status('The rollout is ready', { progress: 10 })
    await scene.narrate(
      '5. An approval',
      'Platform will not touch production until a person says yes. No agent can say it for you, and silence never counts as a yes.',
    )
    try {
      await turn.requestApproval(APPROVAL.question, { context: APPROVAL.context })
    } catch (error) {
      if (!hasCode(error, 'NOT_APPROVED')) throw error
      return turn.fail(error.message)
    }
    await reportProgress(turn, scene, {
      35: '5% of traffic, no new errors',
      70: 'Half of all traffic',
      100: 'All traffic',
    })
    return RESULTS.deploy
  },

  async announce(turn, scene) {
    await reportProgress(turn, scene, { 50: 'Writing the changelog' })
    return RESULTS.announce
  },
}

/** For a task that whoever is watching made up. */
const improvise: Role = async (turn, scene) => {
  await reportProgress(turn, scene, { 20: 'Reading the task' })
  const { answer } = await turn.ask(OFF_SCRIPT.question, { choices: ['Quick', 'Thorough'], defaultAnswer: 'Quick' })
  await reportProgress(turn, scene, { 60: 'Going through the motions', 90: 'Nearly there' })
  return OFF_SCRIPT.result(answer ?? 'Quick')
}

export function handle(turn: Turn, scene: Scene): Promise<string | void> {
  const part = (Object.keys(ROLES) as (keyof typeof TASKS)[]).find((key) => TASKS[key] === turn.content)
  return (part ? ROLES[part] : improvise)(turn, scene)
}

export async function consulted({ question, to }: Ask, me: Actions, scene: Scene): Promise<Reply> {
  await scene.beat()
  if (question === REVIEW.storage) return loopBack(me, scene)
  if (question !== REVIEW.question) return OFF_SCRIPT.chat
  if (to?.name === 'Tester') return REVIEW.tester
  await scene.beat()
  if (to?.name === 'Writer') return REVIEW.writer
  await scene.beat()
  await me.consult('Platform', REVIEW.storage, { type: 'DEPENDENCY' })
  await scene.beat()
  return REVIEW.security
}

/** Platform tries to ask the very agent whose review led here. */
async function loopBack(me: Actions, scene: Scene): Promise<Reply> {
  try {
    await me.consult('Dir-Code', 'Which Redis does the limiter use?')
  } catch (error) {
    if (!hasCode(error, 'CONSULTATION_LOOP')) throw error
    await scene.narrate(
      '3. A refused loop',
      `Platform tried to ask Dir-Code, who is waiting for this very review. All three would have waited for ever, so Parley refused:\n\n> ${error.message}`,
    )
  }
  return REVIEW.platform
}
