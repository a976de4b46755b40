import { EventEmitter, on } from "node:events";
import { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { describeOutcome, type RunningProcess, startProcess } from "pi-workbench-core/process";
import {
  CancellationTokenSource,
  createMessageConnection,
  type MessageConnection,
  type ProgressToken,
  type WorkDoneProgressCreateParams,
} from "vscode-languageserver-protocol/node";
import type { ServerEvents, ServerProgram } from "./spec.ts";

export class ServerStopped extends Error {
  override readonly name = "ServerStopped";
}

export const REQUEST_TIMEOUT_MS = 300_000;
const HUNG_AFTER_MS = 1500;

/** A server's process, and the messages to and from it. Every wait ends with a timeout, a cancellation or its exit. */
export class Connection implements ServerEvents {
  readonly #name: string;
  readonly #process: RunningProcess;
  readonly #messages: MessageConnection | undefined;
  readonly #ended: Promise<ServerStopped>;
  readonly #notifications = new EventEmitter();
  /** Requests that were cancelled, and that the server has yet to answer, as it must. */
  readonly #abandoned = new Set<Promise<unknown>>();
  /** What the server has said that it is working on. */
  readonly #work = new Set<ProgressToken>();
  #isRunning = true;
  /** Its output can close before its exit is seen, and stopping it then would read as our doing. */
  #hasHungUp = false;

  /** `answer` replies to the server's own requests. */
  constructor(
    { name, command, env, cleanUp }: ServerProgram,
    root: string,
    answer: (method: string, params: unknown) => unknown,
  ) {
    this.#name = name;
    const [program = "", ...args] = command;
    this.#process = startProcess(program, args, {
      cwd: root,
      env: { ...process.env, ...env },
      stdio: ["pipe", "pipe", "ignore"],
    });
    const { stdin, stdout } = this.#process.child ?? {};
    // A failed write would be an unhandled rejection inside the transport. The server's exit reports it instead.
    const input = new Writable({ write: (chunk, _encoding, next) => void stdin?.write(chunk, () => next()) });
    this.#messages = stdout ? createMessageConnection(stdout, input) : undefined;
    this.#ended = this.#process.done.then((outcome) => {
      this.#isRunning = false;
      this.#messages?.dispose();
      cleanUp?.();
      const endedItself = this.#hasHungUp && outcome.kind === "cancelled";
      const how = endedItself ? `${name} closed its connection` : describeOutcome(name, outcome);
      return new ServerStopped(`The language server stopped: ${how}.`);
    });
    this.#messages?.onClose(() => {
      this.#hasHungUp = this.#isRunning;
      void this.stop();
    });
    this.#messages?.onRequest((method, params) => {
      if (method === "window/workDoneProgress/create") this.#work.add((params as WorkDoneProgressCreateParams).token);
      return answer(method, params);
    });
    this.#messages?.onUnhandledProgress(({ token, value }) => {
      if (value.kind === "end") this.#work.delete(token);
      this.#notifications.emit("$/progress");
    });
    this.#messages?.onNotification((method, params) => void this.#notifications.emit(method, params));
    this.#messages?.listen();
  }

  get isRunning(): boolean {
    return this.#isRunning;
  }

  /** Whether it has left a cancelled request unanswered, even after a moment's grace. */
  async isHung(): Promise<boolean> {
    if (this.#abandoned.size === 0) return false;
    const answered = Promise.allSettled(this.#abandoned).then(() => false);
    this.#abandoned.clear();
    return Promise.race([answered, sleep(HUNG_AFTER_MS, true, { ref: false })]);
  }

  async notified<P>(method: string, test: (params: P) => boolean): Promise<void> {
    for await (const [params] of on(this.#notifications, method)) if (test(params)) return;
  }

  /** Resolves once the server has finished all the work that it has announced. */
  async idle(): Promise<void> {
    // A server must refuse an unknown request, and by then whatever it sent before has arrived.
    await this.#messages?.sendRequest("$/pi-io-tools/ping").catch(() => {});
    if (this.#work.size > 0) await this.notified("$/progress", () => this.#work.size === 0);
  }

  listen<P>(method: string, listener: (params: P) => void): () => void {
    this.#notifications.on(method, listener);
    return () => this.#notifications.off(method, listener);
  }

  notify(method: string, params: object): void {
    if (this.#isRunning) this.#messages?.sendNotification(method, params).catch(() => {});
  }

  async request<T>(method: string, params: object, signal: AbortSignal | undefined): Promise<T> {
    signal?.throwIfAborted();
    if (!this.#messages || !this.#isRunning) throw await this.#ended;
    const cancellation = new CancellationTokenSource();
    const answer = this.#messages.sendRequest<T>(method, params, cancellation.token);
    try {
      return await this.#within(answer, REQUEST_TIMEOUT_MS, signal);
    } catch (error) {
      if (!this.#isRunning) throw await this.#ended;
      cancellation.cancel();
      this.#abandoned.add(answer);
      throw error;
    }
  }

  /** Waits for something that the server does of its own accord. */
  wait<T>(event: Promise<T>, timeoutMs: number, signal: AbortSignal | undefined): Promise<T> {
    const ended = this.#ended.then((error) => Promise.reject(error));
    return this.#within(Promise.race([event, ended]), timeoutMs, signal);
  }

  async stop(): Promise<void> {
    this.#isRunning = false;
    await this.#process.stop();
  }

  #within<T>(work: Promise<T>, timeoutMs: number, signal: AbortSignal | undefined): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const cancel = (): void => reject(signal?.reason);
    const giveUp = (): void => reject(new ServerStopped(`${this.#name} did not answer in ${timeoutMs / 1000} s.`));
    const timer = setTimeout(giveUp, timeoutMs);
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    work.then(resolve, reject);
    return promise.finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
    });
  }
}
