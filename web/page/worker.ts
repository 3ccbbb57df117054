// Runs in a worker, so that no text can hold up the page.

import { expose } from "comlink";
import * as rust from "../pkg/oddsworks_web.js";
import type { Input, Outline, Progress, Shown, Vocabulary } from "./messages.ts";

let session: rust.Session | undefined;

function opened(): rust.Session {
  if (!session) throw new Error("no session is open");
  return session;
}

const engine = {
  start(module: WebAssembly.Module): void {
    rust.initSync({ module });
  },
  open(input: Input): void {
    session?.free();
    session = undefined;
    session = new rust.Session(JSON.stringify(input));
  },
  absorb(counts: string[]): void {
    for (const part of counts) opened().absorb(part);
  },
  vocabulary: (): Vocabulary => JSON.parse(rust.vocabulary()),
  outline: (input: Input): Outline => JSON.parse(rust.outline(JSON.stringify(input))),
  trace: (input: Input, seed: number): string => rust.trace(JSON.stringify(input), seed),
  solve: (): boolean => opened().solve(),
  play: (index: number, count: number, seconds: number): string =>
    opened().play(index, count, seconds),
  advance: (): Progress => JSON.parse(opened().advance()),
  show: (): Shown | null => JSON.parse(opened().show()),
};

export type Engine = typeof engine;
expose(engine);
