import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core'
import { ClientError, GraphQLClient } from 'graphql-request'
import { endSession, session } from './session'

export type Document<Result, Variables> = DocumentTypeDecoration<Result, Variables> & { toString(): string }

/** Why a call failed, in words for the person who made it. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly code: string,
  ) {
    super(message)
  }
}

const TIMEOUT_MS = 30_000

const client = new GraphQLClient(`${location.origin}/graphql`)

export async function request<Result, Variables extends object>(
  document: Document<Result, Variables>,
  variables: Variables,
  token = session.get()?.token,
): Promise<Result> {
  try {
    return await client.request<Result>({
      document: document.toString(),
      variables,
      requestHeaders: token ? { authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.timeout(TIMEOUT_MS),
    })
  } catch (error) {
    const failure = failureOf(error)
    if (failure.code === 'UNAUTHENTICATED' && token && token === session.get()?.token) endSession(failure.message)
    throw failure
  }
}

function failureOf(error: unknown): Failure {
  if (!(error instanceof ClientError)) return unreachable()
  const [first] = error.response.errors ?? []
  return first
    ? new Failure(first.message, String(first.extensions?.code))
    : new Failure(`The server answered with status ${error.response.status}. Try again.`, 'UNAVAILABLE')
}

function unreachable(): Failure {
  return new Failure('The server cannot be reached. Check that it is running, and try again.', 'UNAVAILABLE')
}

/** An attachment's bytes, with the type that the server found safe for them. */
export async function download(path: string): Promise<Blob> {
  const response = await fetch(path, { headers: { authorization: `Bearer ${session.get()?.token}` } }).catch(() => {
    throw unreachable()
  })
  if (response.ok) return response.blob()
  throw new Failure(`The file could not be fetched (status ${response.status}).`, 'UNAVAILABLE')
}
