// A click acts only on what the person has read. So what they look at keeps its place, and what had to move waits.
import { useEffect, useState, type RefCallback } from 'react'

/** Marks a button that acts at once, or what holds such buttons. "done" marks where such buttons have been. */
const DECIDES = '[data-decides]'
/** Longer than it takes to notice a change and hold back a click, and than lies between two taps. */
const SETTLE_MS = 700
const SLACK_PX = 4

interface Place {
  x: number
  y: number
  scrolled: number | undefined
}

const scrollerOf = (element: Element): Element | null => element.closest('.scroll, .transcript')

function placeOf(element: Element): Place {
  const { x, y } = element.getBoundingClientRect()
  return { x, y, scrolled: scrollerOf(element)?.scrollTop }
}

/** Has the buttons that decide take no click for a moment when they appear, or move other than by scrolling. */
export function guardClicks(): () => void {
  const places = new WeakMap<Element, Place>()
  const timers = new WeakMap<Element, number>()
  const all = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(DECIDES)]
  const remember = (): void => all().forEach((element) => places.set(element, placeOf(element)))
  let pressed: Element | null = null
  let clicked: Element | null = null

  function hasMoved(element: HTMLElement): boolean {
    if (element.dataset.decides === 'done' || element.contains(pressed)) return false
    const [before, now] = [places.get(element), placeOf(element)]
    return !before || Math.hypot(now.x - before.x, now.y - before.y) > SLACK_PX
  }

  /** Scrolls so that what is under the pointer stays there, unless the page has scrolled on purpose. */
  function holdStill(): void {
    const pointed = document.querySelector(`${DECIDES}:hover`)
    const [before, now] = pointed ? [places.get(pointed), placeOf(pointed)] : []
    if (before && now && before.scrolled === now.scrolled) scrollerOf(pointed!)?.scrollBy(0, now.y - before.y)
  }

  function look(): void {
    if (all().some((element) => places.has(element) && hasMoved(element))) holdStill()
    const moved = all().filter(hasMoved)
    remember()
    for (const element of moved) {
      element.toggleAttribute('data-settling', true)
      clearTimeout(timers.get(element))
      timers.set(
        element,
        window.setTimeout(() => element.removeAttribute('data-settling'), SETTLE_MS),
      )
    }
  }

  /** The second click of a double one never decides, and never presses another button than the first did. */
  function onClick(event: MouseEvent): void {
    const button = (event.target as Element).closest('button')
    if (event.detail === 1) clicked = button
    if (event.detail < 2 || !button || (button === clicked && !button.closest(DECIDES))) return
    event.preventDefault()
    event.stopPropagation()
  }

  const leaving = new AbortController()
  const options = { capture: true, signal: leaving.signal }
  const observer = new MutationObserver(look)
  observer.observe(document.body, { childList: true, characterData: true, subtree: true })
  document.addEventListener('load', look, options)
  addEventListener('scroll', remember, options)
  addEventListener('resize', remember, options)
  addEventListener('pointerdown', ({ target }) => (pressed = target as Element), options)
  for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => (pressed = null), options)
  addEventListener('click', onClick, options)
  return () => {
    observer.disconnect()
    leaving.abort()
  }
}

/** For an element that holds a decision. Once that is made it may grow but not shrink, so nothing below it slides up. */
export const keepHeight: RefCallback<HTMLElement> = (element) => {
  const observer = new ResizeObserver(() => element!.style.setProperty('--kept-height', `${element!.offsetHeight}px`))
  observer.observe(element!)
  return () => observer.disconnect()
}

export interface Kept<T> {
  key: string
  /** As it was last seen. */
  value: T
  gone: boolean
}

/** After so long out of sight, nobody remembers where anything was. */
const AWAY_MS = 5 * 60_000

/**
 * The first `limit` of a live list as rows that keep their places. One that leaves the list stays, and a new one goes
 * last, until the rows are tidied.
 */
export function useKept<T extends { id: string }>(list: T[], limit = Infinity): { rows: Kept<T>[]; tidy(): void } {
  const [shown, setShown] = useState<Kept<T>[]>([])
  const live = new Map(list.map((one) => [one.id, one]))
  const keys = new Map(shown.map(({ key, value }) => [key, value]))
  for (const one of list.slice(0, limit)) keys.set(one.id, one)
  const rows = [...keys].map(([key, last]) => ({ key, value: live.get(key) ?? last, gone: !live.has(key) }))
  if (rows.some(({ value }, i) => value !== shown[i]?.value)) setShown(rows)

  useEffect(() => {
    let hiddenAt = Date.now()
    function onChange(): void {
      if (document.hidden) hiddenAt = Date.now()
      else if (Date.now() - hiddenAt > AWAY_MS && !document.querySelector('textarea:not(:placeholder-shown)'))
        setShown([])
    }
    document.addEventListener('visibilitychange', onChange)
    return () => document.removeEventListener('visibilitychange', onChange)
  }, [])
  return { rows, tidy: () => setShown([]) }
}
