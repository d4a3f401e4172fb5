import { execute, getOperationAST, OperationTypeNode, type ExecutionArgs, type ExecutionResult } from 'graphql'
import type { Plugin } from 'graphql-yoga'
import { Refusal } from '../base/errors.js'
import { LIGHT_BYTES } from '../core/operations/read-pool.js'
import type { OperationContext } from './admission.js'
import { Answer } from './answer/answer.js'

/**
 * Runs a query or mutation, and completes its answer. The executor is the reference one, because Yoga's fork drops a
 * variable named `__proto__`, and so could run a page that was not costed.
 */
export const boundedExecution: Plugin = { onExecute: ({ setExecuteFn }) => setExecuteFn(executeWithinBudget) }

async function executeWithinBudget(args: ExecutionArgs): Promise<ExecutionResult> {
  const result = await execute(args)
  const { answer, call, view, transport } = args.contextValue as OperationContext
  if (!answer || !call) return result
  const wrote = (): boolean =>
    getOperationAST(args.document, args.operationName)!.operation === OperationTypeNode.MUTATION
  try {
    answer.shorten(result)
    // Its rows, and those that were cut, would stay in memory while it waits.
    view?.clear()
    const { bytes, unreadBytes } = answer
    if (bytes > LIGHT_BYTES) {
      const { caller, onGone } = call
      const { disconnect } = transport
      const read = { caller, bytes, held: bytes - unreadBytes, patient: wrote(), onGone, disconnect }
      transport.afterSending(await call.readPool.take(read))
    }
    if (unreadBytes > 0) await Answer.fill([answer])
    // Turning it into JSON is a slice of work too.
    if (bytes > LIGHT_BYTES) await call.pacer.turn(call.caller.workspaceId)
    return result
  } catch (error) {
    if (!(error instanceof Refusal && wrote())) throw error
    throw new Refusal(error.code, `The mutation has run, but its answer cannot be given. ${error.message}`)
  }
}
