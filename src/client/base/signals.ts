/**
 * Runs `work` with a controller that follows the signals, and lets go of them afterwards. `AbortSignal.any` would
 * keep something on a long-lived signal for every call.
 */
export async function linked<T>(
  signals: (AbortSignal | undefined)[],
  work: (controller: AbortController) => Promise<T>,
): Promise<T> {
  const controller = new AbortController()
  const releases = signals.map((signal) => onAbort(signal, () => controller.abort(signal?.reason)))
  try {
    controller.signal.throwIfAborted()
    return await work(controller)
  } finally {
    for (const release of releases) release()
  }
}

const listeners = new WeakMap<AbortSignal, Set<() => void>>()

/** Calls `listener` at once if it is too late. All share one real listener, since Node warns of more than ten. */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener()
  if (!signal || signal.aborted) return () => {}
  const all = listeners.get(signal) ?? new Set()
  if (!listeners.has(signal)) signal.addEventListener('abort', () => all.forEach((one) => one()), { once: true })
  listeners.set(signal, all.add(listener))
  return () => all.delete(listener)
}

/** Settles as the promise does, or rejects as soon as the signal aborts. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise
  return new Promise((resolve, reject) => {
    const release = onAbort(signal, () => reject(signal.reason))
    promise.then(resolve, reject).finally(release).catch(reject)
  })
}

export async function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined
  await unlessAborted(new Promise((resolve) => (timer = setTimeout(resolve, ms))), signal).finally(() =>
    clearTimeout(timer),
  )
}

/** For a promise that its caller need not await: a failure reaches whoever does, and does not end the process. */
export function optional<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {})
  return promise
}

/** The same promise, which tells when somebody begins to wait for it. `await` would not call a real promise's `then`. */
export function whenAwaited<T>(promise: Promise<T>, hear: () => void): Promise<T> {
  return {
    then: (...handlers) => (hear(), promise.then(...handlers)),
    catch: (handler) => promise.catch(handler),
    finally: (handler) => promise.finally(handler),
    [Symbol.toStringTag]: 'Promise',
  }
}
