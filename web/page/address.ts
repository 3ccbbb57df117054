// The saved form of the page, after the `#` of its address. Links are stored data: every later
// release must read `text`, `set.NAME`, `sweep` and `over` as this one does.

export interface Saved {
  text: string;
  /** What is typed into the fields of parameters, by their names. */
  values: Map<string, string>;
  /** The parameter that is swept, or nothing, and its values. */
  sweep: string;
  over: string;
}

const SET = "set.";

export function plain(text: string): Saved {
  return { text, values: new Map(), sweep: "", over: "" };
}

export function encode({ text, values, sweep, over }: Saved): string {
  const fields = new URLSearchParams();
  for (const [name, value] of values) fields.set(SET + name, value);
  if (sweep) fields.set("sweep", sweep);
  if (sweep) fields.set("over", over);
  fields.set("text", text);
  return `#${fields}`;
}

/** An address with no `text` is all text, so that a damaged link is seen and not replaced. */
export function decode(hash: string): Saved | undefined {
  const form = hash.slice(1);
  if (!form) return undefined;
  const fields = new URLSearchParams(form);
  const text = fields.get("text");
  if (text === null) return decode(`#text=${form.replace(/[+&]/g, encodeURIComponent)}`);
  const set = [...fields].filter(([key]) => key.startsWith(SET));
  return {
    text,
    values: new Map(set.map(([key, value]) => [key.slice(SET.length), value])),
    sweep: fields.get("sweep") ?? "",
    over: fields.get("over") ?? "",
  };
}
