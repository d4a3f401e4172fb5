import type { Backend, Finding } from './measure.js'

export async function search(_backend: Backend): Promise<Finding[]> {
  return []
}
