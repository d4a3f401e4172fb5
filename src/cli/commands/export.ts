import type { Command } from 'commander'
import type { Io } from '../io.js'

export function addExport(_program: Command, _io: Io): void {}
