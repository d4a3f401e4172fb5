import { ignoring } from '../../client/base/errors.js'
import type { Turn } from '../../client/host/turn.js'
import type { Parley } from '../../client/parley.js'
import type { Work } from '../../client/actions/work.js'
import { RUN } from './cast.js'
import { OFF_SCRIPT, REPLIES, WELCOME } from './content.js'
import type { Scene } from './roles.js'

/** The part of a step that one word takes to appear. */
const WORD = 0.03

/** Tells the person what is going on, in a conversation where each message streams in as a draft. */
export class Guide {
  private heading = 'The start'
  private speaking: Promise<unknown> = Promise.resolve()

  static async start(agent: Parley, person: string, beat: Scene['beat'], signal: AbortSignal): Promise<Guide> {
    const { id } = await agent.startConversation([person], WELCOME, { run: RUN })
    return new Guide(agent.work(id, { signal }), beat)
  }

  private constructor(
    private readonly conversation: Work,
    private readonly beat: Scene['beat'],
  ) {}

  get threadId(): string {
    return this.conversation.threadId
  }

  /** The story goes on even if the person has closed the conversation. */
  async narrate(heading: string, text: string, { last = false } = {}): Promise<void> {
    const { conversation } = this
    const content = `**${heading}**\n\n${text}`
    this.heading = heading
    await this.oneAtATime(async () => {
      await this.type(conversation, content)
      await conversation.say(content, { metadata: { heading, last } })
    }).catch(ignoring('THREAD_CLOSED', 'NOT_FOUND', 'UNAUTHENTICATED'))
    await this.beat()
  }

  /** Any agent's reply to a message that is not in the script. Agents get none, or they would talk for ever. */
  async reply(turn: Turn, asGuide: boolean): Promise<string | void> {
    if (turn.message.from.__typename !== 'Person') return
    const text = asGuide
      ? (REPLIES.find(({ about }) => about.test(turn.content))?.text ??
        `I am a script, so I know only a few subjects: try **waiting**, **loops** or **my own agent**.\n\nThe story has reached *${this.heading}*.`)
      : OFF_SCRIPT.chat
    await this.oneAtATime(() => this.type(turn, text))
    return text
  }

  /** Two drafts at once would run into each other. */
  private oneAtATime(speak: () => Promise<void>): Promise<void> {
    const spoken = this.speaking.then(speak)
    this.speaking = spoken.catch(() => {})
    return spoken
  }

  private async type(work: Work, text: string): Promise<void> {
    for (const word of text.split(/(?<=\s)(?=\S)/)) {
      void work.draft(word)
      await this.beat(WORD)
    }
  }
}
