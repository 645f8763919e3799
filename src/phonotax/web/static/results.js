// A result: its progress while it runs, then tables that sort and constraints that open their words.
import { ask, post } from "./server.js";

export function prepareResult(result) {
  const shown = result.querySelector("#document");
  if (result.querySelector("#progress")) watch(result);
  if (shown) {
    shown.querySelectorAll("table.rows").forEach(makeSortable);
    linkPatterns(shown);
    const sizes = new ResizeObserver((boxes) => boxes.forEach(({ target }) => pinColumns(target)));
    shown.querySelectorAll(".listing:has([data-pinned])").forEach((box) => sizes.observe(box));
  }
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") return;
  result.focus({ preventScroll: true });
  if (shown && result.getBoundingClientRect().top > innerHeight / 2) result.scrollIntoView();
  else if (!shown) result.scrollIntoView({ block: "nearest" });
}

async function watch(result) {
  const { url } = result.dataset;
  const [heading, bar, clock] = result.querySelectorAll("h2, progress, .aside span");
  result.querySelector("#cancel").addEventListener("click", () => post(`${url}/cancel`));
  try {
    for (;;) {
      // The server holds each answer back until the job ends or a moment has passed.
      const { ended, doing, done, total, seconds } = await ask(`${url}/status`);
      if (ended) return location.reload();
      heading.textContent = doing + (done ? `: ${done}` : "") + (done && total ? ` of ${total}` : "");
      clock.textContent = `${seconds} s so far.`;
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
    }
  } catch (error) {
    heading.textContent = error.message;
  }
}

function makeSortable(table) {
  if (table.tBodies[0].rows.length < 3) return;
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const button = asButton(heading, "sort");
    button.title = table.closest(".cut") ? "Sort the rows that are shown" : "Sort";
    button.addEventListener("click", () => {
      const numeric = heading.matches(".number");
      const descending = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
      headings.forEach((each) => each.removeAttribute("aria-sort"));
      heading.ariaSort = descending ? "descending" : "ascending";
      sortRows(table.tBodies[0], column, numeric, descending ? -1 : 1);
    });
  });
}

const alphabet = new Intl.Collator("en", { numeric: true });
const amount = (cell) => Number(cell.dataset.value.replace("inf", "Infinity"));
// Headings of groups and notes on rows are rows too, but have no cell for each column.
const dataRows = (body) => [...body.querySelectorAll("tr:not(.group, .note)")];

// Empty cells go last either way, and a note stays under its row. Groups do not outlast their order.
function sortRows(body, column, numeric, sign) {
  body.querySelectorAll(".group").forEach((row) => row.remove());
  const order = numeric ? (a, b) => (a > b) - (a < b) : alphabet.compare;
  const empty = (key) => key === "" || Number.isNaN(key);
  const rows = dataRows(body).map((row) => ({
    key: numeric ? amount(row.cells[column]) : row.cells[column].textContent,
    lines: row.matches(".noted") ? [row, row.nextElementSibling] : [row],
  }));
  rows.sort(({ key: a }, { key: b }) => (empty(a) || empty(b) ? empty(a) - empty(b) : sign * order(a, b)));
  body.append(...rows.flatMap(({ lines }) => lines));
}

// A pinned column stops at either side of its box, beside the other pinned ones. Those that would
// leave too little room for the rest scroll as usual.
function pinColumns(box) {
  const table = box.querySelector("table");
  const rows = [table.tHead.rows[0], ...dataRows(table.tBodies[0])];
  const widths = new Map();
  let total = 0;
  for (const heading of box.scrollWidth > box.clientWidth ? table.querySelectorAll("[data-pinned]") : []) {
    if (total + heading.offsetWidth > 0.6 * box.clientWidth) continue;
    widths.set(heading.cellIndex, heading.offsetWidth);
    total += heading.offsetWidth;
  }
  for (const cell of table.querySelectorAll(".pinned")) cell.classList.remove("pinned");
  let left = 0;
  for (const [column, width] of widths) {
    for (const { cells } of rows) {
      cells[column].classList.add("pinned");
      cells[column].style.insetInline = `${left}px ${total - left - width}px`;
    }
    left += width;
  }
}

function linkPatterns(shown) {
  const patterns = new Set(JSON.parse(shown.dataset.patterns));
  const { lexicon } = shown.dataset;
  for (const heading of patterns.size ? shown.querySelectorAll("thead th") : []) {
    if (!["constraint", "if", "pattern"].includes(heading.textContent)) continue;
    for (const row of dataRows(heading.closest("table").tBodies[0])) {
      const cell = row.cells[heading.cellIndex];
      const pattern = cell.textContent.replace(/^\*/, "");
      if (!patterns.has(pattern)) continue;
      const href = `/tasks/search?${new URLSearchParams({ pattern, lexicon })}${lexicon ? "#run" : ""}`;
      const link = Object.assign(document.createElement("a"), { href, title: "Show the words that match" });
      link.append(...cell.childNodes);
      cell.append(link);
    }
  }
}

function asButton(cell, className) {
  const button = Object.assign(document.createElement("button"), { type: "button", className });
  button.append(...cell.childNodes);
  return cell.appendChild(button);
}
