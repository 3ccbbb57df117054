// The menu of examples, and of the edits that examples have replaced.

import { decode, encode, plain, type Saved } from "./address.ts";
import { element, make } from "./dom.ts";
import { EXAMPLES } from "./examples.ts";

const STORE = "oddsworks edits";
const MAX_EDITS = 20;

const menu = element("examples", HTMLSelectElement);
const examples = Object.values(EXAMPLES).flat();

export const OPENING: Saved = plain(examples[0]?.text ?? "");

/** A browser may refuse storage. Back still leads to an edit then. */
function edits(): string[] {
  try {
    return localStorage.getItem(STORE)?.split("\n") ?? [];
  } catch {
    return [];
  }
}

export function keep(saved: Saved): void {
  const hash = encode(saved);
  if (!saved.text.trim() || examples.some(({ text }) => encode(plain(text)) === hash)) return;
  try {
    localStorage.setItem(STORE, [...new Set([hash, ...edits()])].slice(0, MAX_EDITS).join("\n"));
  } catch {}
}

export function fillMenu(current: Saved): void {
  const groups = Object.entries(EXAMPLES).map(([label, all]) =>
    make(
      "optgroup",
      { label },
      ...all.map(({ title, text }) => new Option(title, encode(plain(text)))),
    ),
  );
  const own = edits().map((hash) => new Option(title(hash), hash));
  if (own.length > 0) groups.unshift(make("optgroup", { label: "Your edits" }, ...own));
  menu.replaceChildren(new Option("Examples", ""), ...groups);
  menu.value = encode(current);
  menu.selectedIndex = Math.max(menu.selectedIndex, 0);
}

export function chosen(): Saved | undefined {
  return decode(menu.value);
}

function title(hash: string): string {
  return (decode(hash)?.text ?? "").replace(/[#\s]+/g, " ").slice(0, 60);
}
