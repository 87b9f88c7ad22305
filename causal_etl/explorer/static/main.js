// Connects clicks, forms and failures to the rest.

import { drawCharts } from "./charts.js";
import { dialog, refuseEdit } from "./editor.js";
import { exportMatches, filters } from "./filters.js";
import "./finder.js";
import "./keys.js";
import { follow, visit } from "./navigation.js";
import { loadLateParts, toast } from "./page.js";
import { showQuotes } from "./quotes.js";
import { queryOf } from "./server.js";
import { verdicts } from "./verdicts.js";
import { send } from "./watching.js";

const ACTIONS = { ...verdicts, export: exportMatches, send };

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-do]");
  const selecting = control?.matches(".sentence") && event.isTrusted && !getSelection().isCollapsed;
  if (control && !selecting && event.detail < 2) {
    ACTIONS[control.dataset.do]({ ...control.closest("[data-document]")?.dataset, ...control.dataset });
  }
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.dataset.stories && !filters) {
    event.preventDefault();
    showQuotes(link.search);
  } else {
    follow(event, link);
  }
});

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "get") return;
  event.preventDefault();
  visit(`${new URL(event.target.action).pathname}?${queryOf(event.target)}`);
});

window.addEventListener("unhandledrejection", ({ reason }) => {
  if (reason.name !== "AbortError") (dialog.open ? refuseEdit : toast)(reason.message);
});

const tab = document.querySelector(".top [aria-current]");
tab?.parentElement.scrollTo(tab.offsetLeft - 100, 0); // on a phone, the tabs do not all fit
drawCharts(document);
loadLateParts();
