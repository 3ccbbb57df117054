// All the work on one text: a worker solves it, while others play it on every core.

import type { Remote } from "comlink";
import type { Input, Outline, Problem, Shown } from "./messages.ts";
import { acquire, isCrash, type PooledWorker, problemOf, warmUp } from "./pool.ts";
import type { Engine } from "./worker.ts";

/** One worker plays until then, so that a keystroke does not start one on every core. */
const ALONE_MS = 200;
const LEG_MS = 300;
/** A program's first look after this is its last, so that a forgotten tab comes to rest. */
const PLAYING_MS = 60_000;

export interface Listener {
  outlined(outline: Outline): void;
  progressed(text: string): void;
  shown(shown: Shown): void;
  warned(problem: Problem): void;
  ended(error?: Problem): void;
}

interface Member {
  worker: PooledWorker;
  /** How many of the counts it has been given. It has no session until it is given some, or none. */
  known?: number;
}

export class Run {
  private readonly members: Member[] = [];
  private readonly counts: string[] = [];
  private readonly stopping = new AbortController();
  /** The solver takes over from the first player, since only it has the exact values. */
  private showing: Member;

  constructor(
    private input: Input,
    private readonly listener: Listener,
  ) {
    this.showing = this.join();
    this.work(this.showing).then(
      () => this.end(),
      (thrown: unknown) => this.end(problemOf(thrown)),
    );
  }

  get isGoing(): boolean {
    return !this.stopping.signal.aborted;
  }

  stop(): void {
    this.stopping.abort();
    for (const { worker } of this.members.splice(0)) worker.release();
    warmUp();
  }

  private end(error?: Problem): void {
    if (!this.isGoing) return;
    this.stop();
    this.listener.ended(error);
  }

  private join(): Member {
    this.stopping.signal.throwIfAborted();
    const member = { worker: acquire() };
    this.members.push(member);
    return member;
  }

  /** Brings `member` up to date first. */
  private async ask<T>(member: Member, work: (engine: Remote<Engine>) => Promise<T>): Promise<T> {
    this.stopping.signal.throwIfAborted();
    const { worker, known } = member;
    member.known = this.counts.length;
    const unseen = this.counts.slice(known);
    const answer = await worker.call(async (engine) => {
      if (known === undefined) await engine.open(this.input);
      await engine.absorb(unseen);
      return work(engine);
    });
    this.stopping.signal.throwIfAborted();
    return answer;
  }

  private async work(first: Member): Promise<void> {
    const outline = await first.worker.call((engine) => engine.outline(this.input));
    this.stopping.signal.throwIfAborted();
    this.input = declared(this.input, outline);
    this.listener.outlined(outline);
    if (outline.config || this.input.sweep) return this.play(first);

    const solving = this.solve();
    // What cannot be played may still be solved, and that ends the run with no error.
    const playing = this.play(first).finally(() => solving);
    await Promise.all([solving, playing]);
  }

  private async solve(): Promise<void> {
    const solver = this.join();
    let isWhole: boolean;
    try {
      isWhole = await this.ask(solver, (engine) => engine.solve());
    } catch (thrown) {
      if (!isCrash(thrown) || !this.isGoing) throw thrown;
      return this.listener.warned(problemOf(thrown, "the solver"));
    }
    this.showing = solver;
    await this.show();
    if (isWhole) {
      this.listener.progressed("");
      this.end();
    }
  }

  private async play(first: Member): Promise<void> {
    const start = performance.now();
    const players = [first];
    let [seconds, looks] = [0.02, 0];
    for (;;) {
      const before = performance.now();
      while (before - start > ALONE_MS && players.length < navigator.hardwareConcurrency) {
        players.push(this.join());
      }
      const shards = players.map((player, index) =>
        this.ask(player, (engine) => engine.play(index + 1, players.length, seconds)),
      );
      this.counts.push(...(await Promise.all(shards)));
      // A game's cost is only a guess at its time.
      seconds *= performance.now() - before < LEG_MS ? 2 : 0.7;
      seconds = Math.min(seconds, 30);

      const progress = await this.ask(first, (engine) => engine.advance());
      this.listener.progressed(progress.text);
      if (progress.looks === looks) continue;
      looks = progress.looks;
      await this.show();
      if (progress.done || performance.now() - start > PLAYING_MS) return;
    }
  }

  private async show(): Promise<void> {
    const member = this.showing;
    const shown = await this.ask(member, (engine) => engine.show());
    if (shown && member === this.showing) this.listener.shown(shown);
  }
}

/** Leaves out what was typed for parameters that the text no longer has. */
export function declared(input: Input, { params }: Outline): Input {
  const isDeclared = ([name]: [string, string]): boolean => params.some(([own]) => own === name);
  const values = Object.fromEntries(Object.entries(input.values).filter(isDeclared));
  return { ...input, values, sweep: input.sweep && isDeclared(input.sweep) ? input.sweep : null };
}
