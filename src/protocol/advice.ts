/**
 * The operation to use in place of one that was refused, which a refusal gives as `instead`. Its message names none,
 * because each door has its own name for the operation, or lacks it.
 */
export type Instead = 'answer' | 'cancelAsk' | 'closeThread' | 'createThread' | 'escalate' | 'sendMessage'

/** The refusal's message, followed by the door's name for what it advises, if the door has that. */
export function advised(
  { message, details }: { message: string; details: Readonly<Record<string, unknown>> },
  names: Partial<Record<Instead, string>>,
): string {
  const name = Object.entries(names).find(([operation]) => operation === details.instead)?.[1]
  return name ? `${message} Use ${name}.` : message
}
