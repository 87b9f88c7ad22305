// Keyboard shortcuts.

import { filters } from "./filters.js";
import { toast } from "./page.js";

const current = () => document.activeElement.closest(".statement") ?? opened();
const press = (selector) => current()?.querySelector(selector)?.click();

// The statement that a document was opened at, until the reader moves to another sentence.
const opened = () => (document.activeElement.matches("body, #here") ? document.querySelector("[data-opened]") : null);

function move(by) {
  const statements = [...document.querySelectorAll("main .statement")];
  if (current()) return statements[statements.indexOf(current()) + by]?.focus();
  const sentence = document.activeElement.closest(".sentence");
  const isAhead = sentence
    ? (statement) => Number(statement.dataset.at) >= Number(sentence.dataset.at)
    : (statement) => statement.getBoundingClientRect().bottom > 0;
  (by > 0 ? statements.find(isAhead) : statements.findLast((statement) => !isAhead(statement)))?.focus();
}

const KEYS = {
  "/": () => (filters?.elements.q ?? document.querySelector(".finder input")).select(),
  j: () => move(1),
  k: () => move(-1),
  o: () => press(".context"),
  r: () => press("[data-do=right]"),
  w: () => press("[data-do=wrong]"),
  f: () => press("[data-do=edit]"),
  u: () => document.querySelector("#toast button")?.click(),
  Escape: () => toast(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (document.querySelector("dialog[open]")) return;
  if (event.repeat && !"jk".includes(event.key)) return; // holding w must not reject a whole page
  const activates = event.target.matches("[role=button]") && ["Enter", " "].includes(event.key);
  const action = activates ? () => event.target.click() : KEYS[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});
