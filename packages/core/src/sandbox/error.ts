/** A view that cannot be made as it was asked for. The message names the cause and the way out. */
export class ViewError extends Error {
  override readonly name = "ViewError";
}
