import { execFileSync } from 'node:child_process'

/** However Vitest was started, the tests run what the source says now. */
export default function setup(project) {
  if (!project.isRootProject()) return
  const build = () => void execFileSync(process.execPath, ['scripts/build.mjs', '--tests'], { stdio: 'inherit' })
  build()
  project.onTestsRerun(build)
}
