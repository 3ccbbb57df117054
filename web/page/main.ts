// Joins the editor, the fields and the address to the runs that answer them.

import type { Extension } from "@codemirror/state";
import { decode, encode, type Saved } from "./address.ts";
import { element, make } from "./dom.ts";
import { CONFIG_LANGUAGE, Editor, type Severity } from "./editor.ts";
import { FILES } from "./examples.ts";
import { Fields } from "./fields.ts";
import { programLanguage } from "./language.ts";
import { chosen, fillMenu, keep, OPENING } from "./menu.ts";
import type { Input, Problem } from "./messages.ts";
import { acquire, warmUp } from "./pool.ts";
import { clearResults, setStale, showResults } from "./results.ts";
import { type Listener, Run } from "./run.ts";
import { clearTrace, stopTrace, trace } from "./trace.ts";

/** A run waits this long for the next keystroke. */
const PAUSE_MS = 40;
const MAX_PROBLEMS = 20;

const stopButton = element("stop", HTMLButtonElement);
const traceButton = element("trace", HTMLButtonElement);
const status = element("status", HTMLSpanElement);
const editor = new Editor(element("editor", HTMLDivElement), edited);
const fields = new Fields(edited);

let run: Run | undefined;
let pause: number | undefined;
let isConfig = false;
let ownLanguage: Extension = [];
/** What went wrong beside the results, which their own warnings do not replace. */
let mishaps: Problem[] = [];
let warnings: Problem[] = [];

function saved(): Saved {
  return { ...fields.typed, text: editor.text };
}

function input(): Input {
  const { text, values, sweep, over } = saved();
  const isSwept = sweep !== "" && over.trim() !== "";
  return {
    text,
    files: FILES,
    values: Object.fromEntries(values),
    sweep: isSwept ? [sweep, over] : null,
  };
}

function showProblems(error?: Problem): void {
  const problems = [...mishaps, ...warnings].map((it): [Severity, Problem] => ["warning", it]);
  if (error) problems.unshift(["error", error]);
  problems.splice(MAX_PROBLEMS);
  editor.underline(problems);
  const items = problems.map(([severity, { place, text }]) =>
    make(
      "li",
      { className: severity },
      make("b", {}, place ? `${severity}, line ${place[0]}: ` : `${severity}: `),
      text,
    ),
  );
  // A list that has not changed is not read out again.
  const list = element("problems", HTMLUListElement);
  if (list.textContent !== items.map((item) => item.textContent).join(""))
    list.replaceChildren(...items);
}

function speak(): void {
  editor.speak(isConfig ? CONFIG_LANGUAGE : ownLanguage);
}

const listener: Listener = {
  outlined({ config, params }) {
    isConfig = config;
    traceButton.hidden = config;
    fields.show(params);
    speak();
    showProblems();
  },
  progressed(text) {
    status.textContent = text;
  },
  shown(shown) {
    showResults(shown);
    warnings = shown.warnings;
    showProblems();
  },
  warned(problem) {
    mishaps.push(problem);
    showProblems();
  },
  ended(error) {
    stopButton.textContent = "Run";
    if (!error) return;
    status.textContent = "";
    setStale(true);
    showProblems(error);
  },
};

function stop(): void {
  clearTimeout(pause);
  run?.stop();
  stopTrace();
  stopButton.textContent = "Run";
}

function start(): void {
  stop();
  [mishaps, warnings] = [[], []];
  status.textContent = "Working";
  stopButton.textContent = "Stop";
  setStale(true);
  run = new Run(input(), listener);
}

function edited(): void {
  stop();
  clearTrace();
  stopButton.textContent = "Stop";
  pause = window.setTimeout(() => {
    start();
    history.replaceState(null, "", encode(saved()));
  }, PAUSE_MS);
}

function load(next: Saved): void {
  keep(saved());
  fields.reset(next);
  editor.text = next.text;
  fillMenu(next);
  clearResults();
  start();
}

stopButton.onclick = () => {
  if (!run?.isGoing) return start();
  stop();
  status.textContent = "Stopped";
};
traceButton.onclick = () => trace(input());
element("examples", HTMLSelectElement).onchange = () => {
  const next = chosen();
  if (!next) return;
  history.pushState(null, "", encode(next));
  load(next);
};
window.onpopstate = () => load(decode(location.hash) ?? OPENING);

warmUp();
load(decode(location.hash) ?? OPENING);
const reader = acquire();
ownLanguage = programLanguage(await reader.call((engine) => engine.vocabulary()));
reader.release();
speak();
