// The results and their downloads. Rust has escaped all of the user's text in them.

import morphdom from "morphdom";
import { element, make } from "./dom.ts";
import type { Shown } from "./messages.ts";

const results = element("results", HTMLDivElement);
const downloads = element("downloads", HTMLSpanElement);

function addressOf(name: string, text: string): string {
  const type = name.endsWith(".html") ? "text/html" : "text/csv";
  return URL.createObjectURL(new Blob([text], { type }));
}

export function showResults({ html, files }: Shown): void {
  for (const link of downloads.querySelectorAll("a")) URL.revokeObjectURL(link.href);
  const links = files.map(([name, text]) =>
    make("a", { download: name, href: addressOf(name, text) }, `↓ ${name}`),
  );
  const report = links.find((link) => link.download === "report.html")?.href;
  // Changing only what differs keeps the focus, and how far each table is scrolled.
  morphdom(downloads, make("span", {}, ...links), { childrenOnly: true });
  if (report) {
    const frame = make("iframe", { title: "Report", src: report });
    frame.sandbox.add("allow-downloads", "allow-same-origin");
    results.replaceChildren(frame);
  } else {
    morphdom(results, `<div>${html}</div>`, { childrenOnly: true });
  }
  setStale(false);
}

/** The last results stay in sight while the text is wrong, but cannot be taken for its own. */
export function setStale(isStale: boolean): void {
  results.classList.toggle("stale", isStale);
  results.inert = isStale;
  downloads.inert = isStale;
  downloads.classList.toggle("stale", isStale);
}

export function clearResults(): void {
  results.replaceChildren();
  downloads.replaceChildren();
}
