import { Transform, type Readable } from 'node:stream'

/** The same bytes. Each line is shown to `onLine` before its end is passed on. */
export function watchLines(input: Readable, onLine: (line: string) => void): Readable {
  let pieces: Buffer[] = []
  const watched = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      let start = 0
      for (let end; (end = chunk.indexOf('\n', start)) >= 0; start = end + 1) {
        onLine(Buffer.concat([...pieces, chunk.subarray(start, end)]).toString())
        pieces = []
      }
      pieces.push(chunk.subarray(start))
      done(null, chunk)
    },
  })
  return input.on('error', (error) => watched.destroy(error)).pipe(watched)
}
