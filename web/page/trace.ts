// One trial at a time, with a new seed for each press of the button.

import { element } from "./dom.ts";
import type { Input } from "./messages.ts";
import { acquire, type PooledWorker, problemOf } from "./pool.ts";
import { declared } from "./run.ts";

const traced = element("traced", HTMLElement);
const text = element("trial", HTMLPreElement);

let tracer: PooledWorker | undefined;
let seed = 0;

export async function trace(input: Input): Promise<void> {
  stopTrace();
  const worker = acquire();
  tracer = worker;
  text.textContent = await worker
    .call(async (engine) => engine.trace(declared(input, await engine.outline(input)), seed++))
    .catch((thrown: unknown) => `error: ${problemOf(thrown).text}`);
  traced.hidden = false;
  stopTrace();
}

export function stopTrace(): void {
  tracer?.release();
  tracer = undefined;
}

export function clearTrace(): void {
  stopTrace();
  traced.hidden = true;
  seed = 0;
}
