// The workers. WebAssembly cannot be interrupted, so one that is stopped at work is replaced.

import { type Remote, wrap } from "comlink";
import address from "../pkg/oddsworks_web_bg.wasm?url";
import type { Problem } from "./messages.ts";
import type { Engine } from "./worker.ts";

/** One to solve and one to play are kept ready, so that an edit does not wait for them to start. */
const READY = 2;

const module: Promise<WebAssembly.Module> = fetch(address)
  .then((response) => response.arrayBuffer())
  .then(WebAssembly.compile);

export class PooledWorker {
  private readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  private readonly engine = wrap<Engine>(this.worker);
  private readonly failed = new Promise<never>((_, reject) => {
    this.worker.onerror = () => reject(new Error("a worker failed"));
  });
  private readonly started = module.then((compiled) => this.engine.start(compiled));
  private calls = 0;
  private hasCrashed = false;

  async call<T>(work: (engine: Remote<Engine>) => Promise<T>): Promise<T> {
    this.calls += 1;
    try {
      return await Promise.race([this.started.then(() => work(this.engine)), this.failed]);
    } catch (thrown) {
      this.hasCrashed ||= isCrash(thrown);
      throw thrown;
    } finally {
      this.calls -= 1;
    }
  }

  /** A call that is still at work never returns. */
  release(): void {
    if (this.calls === 0 && !this.hasCrashed && idle.length < READY) idle.push(this);
    else this.worker.terminate();
  }
}

const idle: PooledWorker[] = [];

export function acquire(): PooledWorker {
  return idle.pop() ?? new PooledWorker();
}

export function warmUp(): void {
  while (idle.length < READY) idle.push(new PooledWorker());
}

/** Rust throws its own errors as text. After any other, its memory cannot be trusted. */
export function isCrash(thrown: unknown): boolean {
  return typeof thrown !== "string";
}

export function problemOf(thrown: unknown, who = "this"): Problem {
  if (typeof thrown === "string") return JSON.parse(thrown);
  const help = "\nhelp: make it smaller, or run it with the `oddsworks` command";
  // Rust aborts where it cannot allocate, and browsers differ in what they call a full stack.
  const causes: Record<string, string> = {
    RuntimeError: `${who} ran out of memory${help}`,
    RangeError: `${who} ran out of stack${help}`,
    InternalError: `${who} ran out of stack${help}`,
  };
  const known = thrown instanceof Error ? causes[thrown.name] : undefined;
  return { place: null, text: known ?? `the engine cannot run here: ${thrown}` };
}
