import { CircleQuestionMark, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { SendMessageDocument } from '../../client/generated/operations.js'
import { useAction } from '../api/hooks'
import { useMe } from '../api/session'
import { useUnsent } from '../api/unsent'
import { attach, encodeFiles, Uploads, useFiles } from '../content/uploads'
import type { MessageType, ThreadDetailFragment } from '../generated/operations'
import { Form, Problem, SEND_KEYS, TextArea } from '../ui/form'
import { excerpt, label } from '../ui/words'
import { useLinks, type Reading } from './reading'

/** A question can scroll out of sight, and a message typed below does not answer it. */
function OpenQuestion({ thread, reading }: { thread: ThreadDetailFragment; reading: Reading }): ReactNode {
  const question = thread.openQuestions.find(({ message }) => message.sequence < thread.messageCount)
  return (
    question && (
      <div className="prompt">
        <CircleQuestionMark />
        <span className="what clip">
          <bdi className="strong">{question.from.name}</bdi> is waiting: {excerpt(question.question)}
        </span>
        <button className="button" onClick={() => reading.jumpTo(question.message.sequence)}>
          Go to question
        </button>
      </div>
    )
  )
}

/** A consultation is no message, so nothing in the transcript shows that it holds the thread up. */
function OpenConsultation({ thread }: { thread: ThreadDetailFragment }): ReactNode {
  const ask = useLinks(thread.id)?.asks.nodes.find(({ status }) => status === 'ESCALATED')
  return (
    ask && (
      <div className="prompt">
        <CircleQuestionMark />
        <span className="what clip">
          <bdi className="strong">{ask.from.name}</bdi> needs a person: {excerpt(ask.question)}
        </span>
        <Link href={`/consultations/${ask.id}`} className="button">
          Respond
        </Link>
      </div>
    )
  )
}

function StopTurn({ thread }: { thread: ThreadDetailFragment }): ReactNode {
  const action = useAction(SendMessageDocument, { keyed: true })
  return (
    <>
      <Problem error={action.error} />
      <button
        type="button"
        className="button quiet"
        title="Tell the agents to stop this turn"
        onClick={() => action.run({ threadId: thread.id, type: 'ABORT', content: '' })}
      >
        <Square /> Stop
      </button>
    </>
  )
}

export function Composer({ thread, reading }: { thread: ThreadDetailFragment; reading: Reading }): ReactNode {
  const me = useMe()
  const draft = thread.id
  const [text, setText] = useUnsent(draft)
  const [type, setType] = useUnsent<MessageType>(`${draft}/type`, 'CHAT')
  // No part of the draft, so that the next message goes to the same addressee.
  const [to, setTo] = useUnsent(`${draft} to`)
  const [files] = useFiles(draft)
  const action = useAction(SendMessageDocument, { keyed: true, draft })
  const active = thread.status === 'ACTIVE'
  // What was being typed when the thread closed stays, to be copied.
  if (!active && text === '') return null
  const others = thread.participants.filter(({ id }) => id !== me.id)
  const allowed: MessageType[] = !thread.child
    ? ['CHAT', 'QUESTION']
    : thread.child.id === me.id
      ? ['CHAT', 'QUESTION', 'COMPLETION']
      : ['CHAT']
  // What was chosen stays chosen when it is no longer on offer, and the server then says why it cannot be.
  const types = [...new Set([...allowed, type])]
  const names = [...new Set([...others.map(({ name }) => name), to])].filter(Boolean)
  return (
    <div className="dock">
      <div className="column stack tight">
        <OpenConsultation thread={thread} />
        <OpenQuestion thread={thread} reading={reading} />
        <Form
          className="composer"
          onSend={() =>
            action.run(
              async () => ({
                threadId: thread.id,
                type,
                to: to || undefined,
                content: text,
                attachments: await encodeFiles(draft),
              }),
              reading.toEnd,
            )
          }
        >
          <TextArea
            rows={2}
            data-reply
            aria-label="Message"
            placeholder={thread.child && !thread.review ? 'Step in with guidance or a correction' : 'Write a message'}
            value={text}
            readOnly={action.busy}
            onChange={({ target }) => setText(target.value)}
            onPaste={({ clipboardData }) => action.busy || attach(draft, clipboardData.files)}
          />
          <div className="row wrap">
            <Uploads draft={draft} disabled={action.busy} />
            {types.length > 1 && (
              <label className="filter bare">
                As
                <select value={type} onChange={({ target }) => setType(target.value as MessageType)}>
                  {types.map((type) => (
                    <option key={type} value={type}>
                      {type === 'CHAT' ? 'Message' : label(type)}
                    </option>
                  ))}
                </select>
              </label>
            )}
            {(others.length > 1 || to) && (
              <label className="filter bare">
                To
                <select value={to} onChange={({ target }) => setTo(target.value)}>
                  <option value="">everyone</option>
                  {names.map((name) => (
                    <option key={name} value={name}>
                      {name}
                    </option>
                  ))}
                </select>
              </label>
            )}
            <span className="push" />
            {!thread.child && active && <StopTurn thread={thread} />}
            <button
              type="submit"
              className="button primary"
              aria-busy={action.busy}
              disabled={!active || (text.trim() === '' && files.length === 0)}
            >
              Send <kbd aria-hidden>{SEND_KEYS}</kbd>
            </button>
          </div>
        </Form>
        {thread.review && thread.child?.id !== me.id && (
          <p className="small muted">
            {thread.review.chatSendsBack ? (
              <>
                A message to <bdi>{thread.child?.name}</bdi>
                {others.length > 1 && ' or to everyone'} sends the work back.
              </>
            ) : (
              'A message is only a remark, and sends nothing back.'
            )}
          </p>
        )}
        <Problem error={active ? action.error : { message: 'This thread has closed, and takes no more messages.' }} />
      </div>
    </div>
  )
}
