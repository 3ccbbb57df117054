// Runs in a frame as wide as a screen. Gives its parent [problems, number of charts] as JSON.
const width = window.innerWidth;
for (const folded of document.querySelectorAll("details")) folded.open = true;
const problems = [];
const charts = [...document.querySelectorAll("svg")];

if (!document.querySelector(".answers li")) problems.push("no answer");
if (document.documentElement.scrollWidth > width) problems.push("the page scrolls sideways");
if (document.scripts.length > 1 || document.title === "hacked") problems.push("a name became markup");
if (document.querySelector("[src], [href]:not([href^='#'], [href^='data:'])")) problems.push("the page needs another file");
for (const link of document.querySelectorAll("[href^='#']")) {
  const target = link.getAttribute("href");
  if (!document.querySelector(target)) problems.push(`${target} leads nowhere`);
}

for (const section of document.querySelectorAll("section")) {
  if (section.querySelectorAll("svg").length > 3) problems.push(`${section.id} has more than three charts`);
}

for (const chart of charts) {
  const frame = chart.getBoundingClientRect();
  const name = chart.getAttribute("aria-label");
  const labels = [...chart.querySelectorAll("text")].map((text) => ({ text: text.textContent, box: text.getBoundingClientRect() }));
  if (/NaN|\binf\b/.test(chart.innerHTML)) problems.push(`${name} has a coordinate that is no number`);
  if ((12 * frame.width) / chart.viewBox.baseVal.width < 9) problems.push(`${name} has tiny text`);
  labels.forEach(({ text, box }, index) => {
    const outside = Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom);
    if (outside > 1) problems.push(`${name} ${text} is cut off`);
    for (const { text: other, box: next } of labels.slice(index + 1)) {
      const across = Math.min(box.right, next.right) - Math.max(box.left, next.left);
      const down = Math.min(box.bottom, next.bottom) - Math.max(box.top, next.top);
      if (across > 1 && down > 1) problems.push(`${name} ${text} overlaps ${other}`);
    }
  });
}

parent.postMessage(JSON.stringify([problems, charts.length]), "*");
