import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onCleanUp } from "./cleanup.ts";

export type Handler = (request: IncomingMessage, body: Buffer, response: ServerResponse) => unknown;

/** Serves HTTP on a free loopback port until clean-up, and returns the origin. */
export async function serve(handle: Handler): Promise<string> {
  const server = createServer(async (request, response) => {
    try {
      await handle(request, await buffer(request), response);
    } catch (error) {
      if (!response.headersSent) response.writeHead(500);
      response.end(JSON.stringify({ error: { message: String(error) } }));
    }
  });
  // On a busy machine, a client may reuse a connection just as the server drops it for being idle.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
