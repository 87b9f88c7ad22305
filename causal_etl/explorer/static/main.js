// Connects clicks, keys and failures to the rest.

import { dialog } from "./editor.js";
import { watchFilters } from "./filters.js";
import { drawCharts, toast } from "./page.js";
import { actions } from "./verdicts.js";

const filters = document.querySelector("#filters");
const press = (selector) => document.activeElement.closest(".statement")?.querySelector(selector)?.click();

function move(by) {
  const statements = [...document.querySelectorAll(".statement")];
  statements[statements.indexOf(document.activeElement.closest(".statement")) + by]?.focus();
}

const KEYS = {
  "/": () => filters?.elements.q.select(),
  j: () => move(1),
  k: () => move(-1),
  o: () => press(".title"),
  r: () => press("[data-do=right]"),
  w: () => press("[data-do=wrong]"),
  f: () => press("[data-do=edit]"),
  u: () => document.querySelector("#toast button")?.click(),
  Escape: () => toast(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || dialog.open || event.target.matches("input, select")) return;
  if (event.repeat && !"jk".includes(event.key)) return; // holding w must not reject a whole page
  const activates = event.target.matches("[role=button]") && ["Enter", " "].includes(event.key);
  const action = activates ? () => event.target.click() : KEYS[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-do]");
  const selecting = control?.matches(".sentence") && event.isTrusted && !getSelection().isCollapsed;
  if (control && !selecting && event.detail < 2) {
    actions[control.dataset.do]((control.closest("[data-document]") ?? control).dataset);
  }
  const link = event.target.closest("a[target=_blank]");
  if (link) {
    event.preventDefault();
    window.top.open(link.href, "_blank", "noreferrer"); // a frame in Airflow cannot open tabs, but its page can
  }
});

window.addEventListener("unhandledrejection", ({ reason }) => {
  if (reason.name === "AbortError") return;
  if (dialog.open) dialog.querySelector("[role=alert]").textContent = reason.message;
  else toast(reason.message);
});

if (filters) watchFilters(filters);
drawCharts();
