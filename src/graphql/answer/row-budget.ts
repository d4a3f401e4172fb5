/** Bounds the rows that the pages of one answer read. How many a page has is known only once it has been read. */
export class RowBudget {
  private spent = 0
  /** Set aside for the pages that are being read. */
  private reserved = 0
  private readonly waiting: (() => boolean)[] = []

  constructor(private readonly bytes: number) {}

  /** Gives `read` the size that is left for it, at least 1. It waits while other pages may yet leave it more. */
  async page<T extends { edges: unknown[] }>(
    wanted: number,
    entryBytes: number,
    read: (size: number) => Promise<T>,
  ): Promise<T> {
    let size = 0
    const start = (): boolean => {
      const room = Math.floor((this.bytes - this.spent - this.reserved) / entryBytes)
      if (room < wanted && this.reserved > 0 && this.spent + entryBytes <= this.bytes) return false
      size = Math.min(wanted, Math.max(1, room))
      this.reserved += size * entryBytes
      return true
    }
    if (this.waiting.length > 0 || !start())
      await new Promise<void>((resolve) => this.waiting.push(() => start() && (resolve(), true)))
    try {
      const page = await read(size)
      this.spent += page.edges.length * entryBytes
      return page
    } finally {
      this.reserved -= size * entryBytes
      while (this.waiting[0]?.()) this.waiting.shift()
    }
  }
}
