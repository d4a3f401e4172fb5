/** What lies at a path in JSON whose shape the protocol leaves to each agent. */
export function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, key) => (Object(inner) as Record<string, unknown>)[key], value)
}

export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = at(value, ...path)
  return typeof found === 'string' ? found : undefined
}

/** Zero for anything that is no amount. */
export function amountAt(value: unknown, ...path: string[]): number {
  const found = at(value, ...path)
  return typeof found === 'number' && found > 0 && found <= Number.MAX_SAFE_INTEGER ? found : 0
}
