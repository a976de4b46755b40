import { type ContextEvent, type ExtensionAPI, type ExtensionContext, VERSION } from "@earendil-works/pi-coding-agent";

type Messages = ContextEvent["messages"];

/**
 * Lets `change` replace the messages of each model request, leaving the session as it is. System messages may be among them.
 * A changed list in `context` folds later system messages into the first and spoils the cache, so that event
 * serves only hosts before 0.87, which have no other.
 */
export function onRequestMessages(
  pi: ExtensionAPI,
  change: (messages: Messages, ctx: ExtensionContext) => Promise<Messages | undefined> | Messages | undefined,
): void {
  const handler = async (
    event: { messages: Messages },
    ctx: ExtensionContext,
  ): Promise<{ messages: Messages } | undefined> => {
    const messages = await change(event.messages, ctx);
    return messages && { messages };
  };
  const [major = 0, minor = 0] = VERSION.split(".").map(Number);
  if (major === 0 && minor < 87) pi.on("context", handler);
  else pi.on("context_with_system", handler);
}
