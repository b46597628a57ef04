export class SiteError extends Error {
  /**
   * @param {"busy" | "refused" | "changed"} kind
   * Busy passes by itself. Refused may only be a deleted chat. Changed is an answer in an unknown shape.
   */
  constructor(kind) {
    super(kind);
    this.kind = kind;
  }
}

/** @param {unknown} condition @returns {asserts condition} */
export function expectShape(condition) {
  if (!condition) throw new SiteError("changed");
}
