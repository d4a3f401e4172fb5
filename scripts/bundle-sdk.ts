import { build, type Rolldown } from 'vite'

/** A built SDK as one module that needs no package, so that tests can run it against later servers. */
export async function bundleSdk(entry: string): Promise<string> {
  const { output } = (await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: { ssr: entry, write: false, minify: true, rolldownOptions: { output: { codeSplitting: false } } },
  })) as Rolldown.RolldownOutput
  return output[0].code
}
