// Renders the matrix of the HTML report. Only the rows near the viewport exist in the DOM, so large reports
// stay responsive. All data from a run is inserted as text, never as markup.
"use strict";

/**
 * @typedef {[status: number, result: number, reason: number]} Cell  `result` and `reason` are indexes into `strings`.
 * @typedef {[id: string, expected: number, differences: number, cells: (Cell | null)[]]} Row
 * @typedef {[summary: string, note: string, rules: string, output: string, attempts: string[], command: string]} CellDetails
 * @typedef {[location: string, listing: string, cells: CellDetails[]]} RowDetails
 * @typedef {{name: string, version: string, origin: string}} Runner
 * @typedef {{header: {runners: Runner[], statuses: {name: string, count: number}[]}, rows: Row[], strings: string[]}} Data
 */

const ROW_HEIGHT = 30;
const OVERSCAN_ROWS = 20;
/** One symbol for each of `header.statuses`, so that color is not the only indicator of a status. */
const STATUS_SYMBOLS = ["✓", "✗", "!", "–", "≈", "?", "~", "⊘"];

/** @param {string} id */
function getElement(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(string | Node)[]} children
 */
function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

const { header, rows, strings } = /** @type {Data} */ (JSON.parse(getElement("data").textContent ?? ""));
const table = /** @type {HTMLTableElement} */ (getElement("matrix"));
const search = /** @type {HTMLInputElement} */ (getElement("search"));
const differencesOnly = /** @type {HTMLInputElement} */ (getElement("differences"));
const scroller = getElement("scroller");
const panel = getElement("detail");
const hasDifferences = rows.some((row) => strings[row[2]] !== "");

/** @type {Set<number>} */
const selectedStatuses = new Set();
/** @type {number[]} The indexes of the rows that match the filters. */
let filteredRows = [];
/** @type {Map<number, HTMLTableRowElement>} The rows in the DOM, by position in `filteredRows`. */
const renderedRows = new Map();
/** @type {{row: number, runner: number} | null} */
let selectedCell = null;
/** @type {string[] | null} */
let detailLines = null;

/** @param {number} status */
function formatStatus(status) {
  return `${STATUS_SYMBOLS[status]} ${header.statuses[status].name}`;
}

/**
 * @param {"th" | "td"} tag
 * @param {string} className
 * @param {string} text
 */
function createTextCell(tag, className, text) {
  return Object.assign(createElement(tag, className, text), { title: text });
}

/** @param {Cell} cell */
function formatCell([status, result]) {
  return formatStatus(status) + (strings[result] && `: ${strings[result]}`);
}

// Rows are added and removed while scrolling, so column widths are computed from the data, not from the DOM.
function renderHeader() {
  /** @type {(heading: HTMLElement, getText: (row: Row) => string, minLength: number, maxLength: number) => HTMLElement} */
  const sizeColumn = (heading, getText, minLength, maxLength) => {
    const longest = rows.reduce((length, row) => Math.max(length, getText(row).length), minLength);
    heading.style.width = `calc(${Math.min(longest, maxLength) * 0.58}em + 22px)`;
    return heading;
  };
  const headings = [
    sizeColumn(createElement("th", "", "case"), (row) => row[0], 8, 38),
    sizeColumn(createElement("th", "", "expect"), (row) => `${strings[row[1]]}..`, 7, 20),
    ...header.runners.map(({ name, version, origin }, runner) => {
      const heading = createElement("th", "", name, createElement("small", "", version === name ? "" : version));
      heading.title = origin;
      const getText = (/** @type {Row} */ row) => (row[3][runner] ? `${formatCell(row[3][runner])}..` : "");
      return sizeColumn(heading, getText, Math.max(name.length, 8), 24);
    }),
  ];
  if (hasDifferences) headings.splice(1, 0, sizeColumn(createElement("th", "", "difference"), (row) => strings[row[2]], 10, 34));
  table.tHead?.append(createElement("tr", "", ...headings));
}

/** @param {number} index */
function createRow(index) {
  const [id, expected, differences, cells] = rows[index];
  const rowHeading = Object.assign(createTextCell("th", "", id), { scope: "row" });
  const rowElement = createElement("tr", "", rowHeading, createTextCell("td", "muted", strings[expected]));
  cells.forEach((cell, runner) => {
    if (!cell) return rowElement.append(createElement("td", "muted", "·"));
    const [status, , reason] = cell;
    const button = createElement("button", header.statuses[status].name, formatCell(cell));
    button.title = strings[reason];
    button.ariaPressed = String(selectedCell?.row === index && selectedCell.runner === runner);
    button.addEventListener("click", () => showCellDetails(index, runner, button));
    rowElement.append(createElement("td", "cell", button));
  });
  if (hasDifferences) rowElement.cells[0].after(createTextCell("td", "differences", strings[differences]));
  return rowElement;
}

const [topSpacer, bottomSpacer] = [createElement("tr", ""), createElement("tr", "")];

// Rows that remain visible are not recreated, so that they retain keyboard focus.
function renderRows() {
  const first = Math.max(0, Math.floor(scroller.scrollTop / ROW_HEIGHT) - OVERSCAN_ROWS);
  const end = Math.min(filteredRows.length, first + Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 2 * OVERSCAN_ROWS);
  for (const [position, rowElement] of renderedRows) {
    if (position >= first && position < end) continue;
    rowElement.remove();
    renderedRows.delete(position);
  }
  let previous = topSpacer;
  for (let position = first; position < end; position++) {
    const rowElement = renderedRows.get(position) ?? createRow(filteredRows[position]);
    if (!renderedRows.has(position)) previous.after(rowElement);
    renderedRows.set(position, rowElement);
    previous = rowElement;
  }
  topSpacer.style.height = `${first * ROW_HEIGHT}px`;
  bottomSpacer.style.height = `${Math.max(0, filteredRows.length - end) * ROW_HEIGHT}px`;
}

function applyFilters() {
  const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const stringMatches = terms.map((term) => strings.map((text) => text.toLowerCase().includes(term)));
  const matchesFilters = (/** @type {Row} */ [id, , differences, cells]) =>
    (!differencesOnly.checked || strings[differences] !== "") &&
    (selectedStatuses.size === 0 || cells.some((cell) => cell && selectedStatuses.has(cell[0]))) &&
    terms.every(
      (term, i) =>
        id.toLowerCase().includes(term) ||
        stringMatches[i][differences] ||
        cells.some((cell) => cell && stringMatches[i][cell[2]]),
    );
  filteredRows = [...rows.keys()].filter((index) => matchesFilters(rows[index]));
  getElement("match-count").textContent = `${filteredRows.length} of ${rows.length} cases`;
  renderedRows.clear();
  table.tBodies[0].replaceChildren(topSpacer, bottomSpacer);
  scroller.scrollTop = 0;
  renderRows();
}

function closePanel() {
  const pressed = /** @type {HTMLElement | null} */ (table.querySelector('[aria-pressed="true"]'));
  if (pressed) pressed.ariaPressed = "false";
  if (panel.contains(document.activeElement)) pressed?.focus();
  selectedCell = null;
  panel.hidden = true;
}

/**
 * @param {number} row
 * @param {number} runner
 * @param {HTMLElement} button
 */
function showCellDetails(row, runner, button) {
  closePanel();
  selectedCell = { row, runner };
  button.ariaPressed = "true";
  detailLines ??= (getElement("details").textContent ?? "").split("\n");
  const [caseLocation, listing, cellDetails] = /** @type {RowDetails} */ (JSON.parse(detailLines[row]));
  const [summary, note, rules, output, attempts, command] = cellDetails[runner];
  const [id, , differences, cells] = rows[row];
  const [status, , reason] = /** @type {Cell} */ (cells[runner]);
  const { name, version, origin } = header.runners[runner];
  const closeButton = createElement("button", "", "Close");
  closeButton.addEventListener("click", closePanel);
  panel.replaceChildren(
    closeButton,
    createElement("h2", "", id),
    createElement("p", "muted", caseLocation),
    createElement("p", "", createElement("span", header.statuses[status].name, formatStatus(status)), ` on ${name} (${`${version} ${origin}`.trim()}): ${summary}`),
  );
  for (const [title, text] of [
    ["note", note === summary ? "" : note],
    ["reason", strings[reason] === summary || strings[reason] === note ? "" : strings[reason]],
    ["rules", rules],
    ["difference", strings[differences]],
    ["source", listing],
    ["output", output],
    ["timing", attempts.join("\n")],
    ["command", command],
  ]) {
    if (text) panel.append(createElement("section", title, createElement("h3", "", title), createElement("pre", "", text)));
  }
  panel.hidden = false;
  button.scrollIntoView({ block: "nearest" });
}

header.statuses.forEach(({ name, count }, status) => {
  if (count === 0) return;
  const checkbox = Object.assign(createElement("input", ""), { type: "checkbox", id: `status-${name}` });
  checkbox.addEventListener("input", () => (checkbox.checked ? selectedStatuses.add(status) : selectedStatuses.delete(status)));
  getElement("statuses").append(createElement("label", "", checkbox, " ", createElement("span", name, formatStatus(status)), ` ${count}`));
});
getElement("filters").addEventListener("input", applyFilters);
getElement("filters").addEventListener("submit", (event) => event.preventDefault());
scroller.addEventListener("scroll", renderRows);
window.addEventListener("resize", renderRows);
document.addEventListener("keydown", (event) => event.key === "Escape" && closePanel());
renderHeader();
applyFilters();
