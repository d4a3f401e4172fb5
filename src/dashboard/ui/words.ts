/** An enum's value or a field's name as a label: TIMED_OUT and timedOut both give "Timed out". */
export function label(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase()
  return words.charAt(0).toUpperCase() + words.slice(1)
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`
}

/** The start of a text, for one line of a list. */
export function excerpt(text: string): string {
  return text.slice(0, 240).replace(/\s+/g, ' ').trim()
}

export function titleOf(thread: { title: string }): string {
  return thread.title.trim() || 'Untitled'
}
