import { useEffect, useRef } from 'react'
import { navigate } from 'wouter/use-browser-location'
import { Stored } from '../api/stored'
import { excerpt, titleOf } from '../ui/words'
import type { Attention } from './attention'
import { isFailedTask, storageNews, subjectOf } from './notices'

export const notifying = new Stored('parley.notifications', false)

/** Resolves to why they stay off, if they do. */
export async function turnOnNotifications(): Promise<string | undefined> {
  if (!('Notification' in window) || !isSecureContext)
    return 'This browser offers notifications only over HTTPS or on localhost.'
  if ((await Notification.requestPermission()) !== 'granted')
    return "Notifications are blocked. Allow them in the browser's settings for this site."
  notifying.set(true)
}

const MAX_AT_ONCE = 3

function alertsOf({
  asks,
  stalled,
  yourMove,
  undeliverable,
  storage,
  denials,
}: Attention): [id: string, title: string, body: string][] {
  type Alert = [string, string, string]
  return [
    ...asks.map((ask): Alert => [
      ask.id,
      ask.purpose === 'PAUSE'
        ? `The work of ${ask.from.name} is paused`
        : ask.purpose === 'STAGE'
          ? 'A stage needs an approval'
          : `${ask.from.name} needs ${ask.needsApproval ? 'an approval' : 'an answer'}`,
      excerpt(ask.question),
    ]),
    ...stalled.map((thread): Alert => [
      `stalled ${thread.id}`,
      `${thread.child?.name} has gone quiet`,
      titleOf(thread),
    ]),
    ...yourMove.map((thread): Alert => [thread.id, 'A thread is waiting on you', titleOf(thread)]),
    ...undeliverable.map((notice): Alert =>
      isFailedTask(notice)
        ? [notice.id, 'A task has failed, because its workers were lost', subjectOf(notice).title]
        : [notice.id, 'An item could not be delivered', "An agent's workers keep failing on it."],
    ),
    ...storage.map((notice): Alert => [notice.id, storageNews(notice).title, excerpt(storageNews(notice).reason)]),
    ...denials.map(({ id, actor, reason }): Alert => [id, `${actor?.name} was denied access`, reason]),
  ]
}

/** Announces what newly needs the person while they are looking elsewhere. */
export function useNotifications(attention: Attention | undefined): void {
  const known = useRef<Set<string>>(undefined)
  useEffect(() => {
    if (!attention) return
    const alerts = alertsOf(attention)
    const fresh = alerts.filter(([id]) => known.current && !known.current.has(id))
    known.current = new Set(alerts.map(([id]) => id))
    if (!notifying.get() || document.hasFocus()) return
    // The tag makes one notification of the same news in several tabs.
    for (const [tag, title, body] of fresh.slice(0, MAX_AT_ONCE)) {
      try {
        new Notification(title, { tag, body }).onclick = () => {
          window.focus()
          navigate('/')
        }
      } catch {
        // Phones show notifications only through a service worker.
      }
    }
  }, [attention])
}
