/** The first of `known` that lists an extension, in whatever case it is written. */
export function byExtension<T extends { extensions: string[] }>(known: readonly T[], extension: string): T | undefined {
  return known.find(({ extensions }) => extensions.includes(extension.toLowerCase()));
}
