// A search hit's address names the words that matched, and the page that it leads to unfolds and marks them.
import { useEffect, useMemo } from 'react'
import { useSearch } from 'wouter'

const MAX_WORDS = 8

export function soughtParams(words: string[]): [string, string][] {
  return [...new Set(words)].slice(0, MAX_WORDS).map((word) => ['find', word])
}

export function useSought(): string[] {
  const search = useSearch()
  // The router's copy is already decoded once.
  return useMemo(() => (search ? new URLSearchParams(location.search).getAll('find').filter(Boolean) : []), [search])
}

/** Inside a longer word there was no match, unless the script is one that search compares by characters. */
function placesOf(word: string, text: string): number[] {
  const places: number[] = []
  for (let at = -1; (at = text.indexOf(word, at + 1)) >= 0;) {
    if (!/^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]{2}/u.test(text.slice(at - 1, at + 1))) places.push(at)
  }
  return places
}

function rangesIn(root: Element, words: string[]): Range[] {
  const ranges: Range[] = []
  for (const prose of root.querySelectorAll('.prose')) {
    const texts = document.createTreeWalker(prose, NodeFilter.SHOW_TEXT)
    for (let node; (node = texts.nextNode());)
      for (const word of words)
        for (const at of placesOf(word, node.nodeValue!)) {
          const range = new Range()
          range.setStart(node, at)
          range.setEnd(node, at + word.length)
          ranges.push(range)
        }
  }
  return ranges
}

/** One paragraph can be many screens long, so it is the words that are brought to the middle of each scrolling box. */
function reveal(range: Range): void {
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    if (!/auto|scroll/.test(getComputedStyle(box).overflow)) continue
    const [words, frame] = [range.getBoundingClientRect(), box.getBoundingClientRect()]
    const left = words.right > frame.right ? words.left - (frame.left + frame.right) / 2 : 0
    box.scrollBy({ top: words.top - (frame.top + frame.bottom) / 2, left })
  }
}

/** Marks the words in an element, and scrolls to the first. */
export function showSought(root: Element, words: string[]): void {
  const ranges = rangesIn(root, words)
  CSS.highlights?.set('sought', new Highlight(...ranges.slice(0, 1000)))
  if (ranges[0]) reveal(ranges[0])
}

/** The same for a whole page, once what stands beside it has been drawn. */
export function ShowSought(): null {
  const words = useSought()
  useEffect(() => showSought(document.querySelector('main')!, words), [words])
  return null
}
