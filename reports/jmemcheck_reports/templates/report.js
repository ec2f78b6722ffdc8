// Adds filters, copying and a theme switch. The page is complete without it, so its controls start hidden.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const filters = document.getElementById("filters");

function applyFilters() {
  const { search, show, level, target, shown } = filters.elements;
  const words = search.value.toLowerCase().split(/\s+/);
  const isChosen = (cell) => !target.value || cell.cellIndex === Number(target.value);
  const hasVerdict = (cells) =>
    show.value === "differ"
      ? cells.some((cell) => cell.dataset.verdict !== cells[0].dataset.verdict)
      : cells.some((cell) => isChosen(cell) && cell.classList.contains(show.value));
  const rows = all(".matrix tr[data-text]");
  for (const row of rows) {
    const text = row.dataset.text.toLowerCase();
    const matches =
      words.every((word) => text.includes(word)) &&
      (!level.value || row.dataset.level === level.value) &&
      (!show.value || hasVerdict(all("td", row)));
    row.hidden = !matches;
  }
  for (const cell of all(".matrix td, .matrix thead th + th")) cell.hidden = !isChosen(cell);
  for (const title of all(".area-title th")) title.colSpan = all(".matrix thead th:not([hidden])").length;
  for (const area of all(".matrix tbody")) area.hidden = !area.querySelector("tr[data-text]:not([hidden])");
  const count = rows.filter((row) => !row.hidden).length;
  shown.value = `${count} of ${rows.length}`;
  document.getElementById("no-match").hidden = count > 0;
}

function clearFilters() {
  filters.reset();
  applyFilters();
}

// A link must reach its destination even when that is folded or filtered out.
function reveal(hash) {
  const destination = document.getElementById(hash.slice(1));
  if (destination?.closest("[hidden]")) clearFilters();
  if (destination?.matches("details")) destination.open = true;
}

async function copy(button) {
  const listing = button.previousElementSibling;
  getSelection().selectAllChildren(listing);
  try {
    await navigator.clipboard.writeText(listing.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected"; // Browsers keep the clipboard from pages served over plain HTTP.
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

function switchTheme() {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

for (const control of all("#filters, #theme, .copy")) control.hidden = false;
for (const button of all(".copy")) button.addEventListener("click", () => copy(button));
for (const link of all("a[href^='#']")) link.addEventListener("click", () => reveal(link.hash));
document.getElementById("theme").addEventListener("click", switchTheme);
addEventListener("hashchange", () => reveal(location.hash));

if (filters) {
  for (const change of ["input", "change"]) filters.addEventListener(change, applyFilters);
  filters.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") clearFilters();
    if (event.key === "/" && !event.ctrlKey && !event.metaKey && event.target !== filters.elements.search) {
      event.preventDefault();
      filters.elements.search.focus();
    }
  });
  applyFilters();
}
reveal(location.hash);
