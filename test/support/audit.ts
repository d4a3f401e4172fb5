import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** The names of one log's files in a data folder, oldest first. */
export function auditFiles(dataDir: string, log = 'agent_chat') {
  const folder = join(dataDir, 'logs')
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.startsWith(log) && name.endsWith('.jsonl'))
    .sort()
}

export function auditText(dataDir: string, log = 'agent_chat') {
  return auditFiles(dataDir, log)
    .map((name) => readFileSync(join(dataDir, 'logs', name), 'utf8'))
    .join('')
}

/** Fails on a torn line. */
export function parseLines(text: string) {
  return text ? text.split(/(?<=\n)/).map((line) => JSON.parse(line.slice(0, -1))) : []
}

export function auditLines(dataDir: string, log = 'agent_chat') {
  return parseLines(auditText(dataDir, log))
}
