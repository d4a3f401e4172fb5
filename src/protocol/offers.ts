// An approval can offer, as one of its choices, to allow the like of it from then on. A person takes the offer by
// approving with that choice as the answer. The stored ask is then the record of who allowed what.

const OFFER = 'Approve, and for the rest of this task allow '

interface Offering {
  needsApproval: boolean
  choices: readonly string[]
}

export function offerToAllow(like: string): string {
  return OFFER + like
}

export function offerIn({ needsApproval, choices }: Offering): string | undefined {
  return needsApproval ? choices.find((choice) => choice.startsWith(OFFER)) : undefined
}

/** What a person has allowed by taking the ask's offer. */
export function allowedBy(ask: Offering & { decision?: string | null; answer?: string | null }): string | undefined {
  return ask.decision === 'APPROVED' && ask.answer === offerIn(ask) ? ask.answer?.slice(OFFER.length) : undefined
}
