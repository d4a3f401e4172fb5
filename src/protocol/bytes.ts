const UNITS = ['bytes', 'KiB', 'MiB', 'GiB', 'TiB']

/** Such as "1.5 GiB". */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(1, bytes)) / 10), UNITS.length - 1)
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${UNITS[power]}`
}
