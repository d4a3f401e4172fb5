import type { Backend, Finding } from './measure.js'

export async function imports(_backend: Backend): Promise<Finding[]> {
  return []
}
