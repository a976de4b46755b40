type Cleanup = () => unknown;

const pending: Cleanup[] = [];

/** Registers work for the next `cleanUp`. In tests that is the end of the file, so `beforeAll` fixtures last. */
export function onCleanUp(cleanup: Cleanup): void {
  pending.push(cleanup);
}

export async function cleanUp(): Promise<void> {
  for (const cleanup of pending.splice(0).reverse()) await cleanup();
}
