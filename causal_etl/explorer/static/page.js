// Redrawing the page without losing the reader's place, and speaking to the reader.

import { drawCharts } from "./charts.js";
import { ask } from "./server.js";

const main = document.querySelector("main");
let drawing = new AbortController();

export const element = (name, properties) => Object.assign(document.createElement(name), properties);

// If it fails, the cause takes the page's place: what was there may no longer answer what is asked.
export async function redraw() {
  drawing.abort(); // or a slow answer to an earlier search could land on top of this one
  drawing = new AbortController();
  const drawn = await fill(main, location.href, drawing.signal, (html) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelector("[data-source]")?.append(...(main.querySelector("[data-source]")?.childNodes ?? []));
    main.replaceChildren(...page.querySelector("main").childNodes);
  });
  if (drawn) loadLateParts();
  return drawn;
}

// Parts that are slower than the rest of the page are asked for after it.
export function loadLateParts() {
  for (const part of main.querySelectorAll("[data-source]")) fill(part, part.dataset.source, drawing.signal);
}

// Shows the server's answer in `part`, or else what went wrong. Returns whether it was the answer.
export async function fill(part, url, signal, show = (html) => (part.innerHTML = html)) {
  part.setAttribute("aria-busy", "true");
  try {
    show(await ask(url, { signal }));
    drawCharts(part);
    return true;
  } catch (error) {
    const retry = part === main ? redraw : () => fill(part, url, signal, show);
    if (!signal?.aborted) part.replaceChildren(failure(error.message, retry));
    return false;
  } finally {
    if (!signal?.aborted) part.removeAttribute("aria-busy");
  }
}

export function refuse(message) {
  drawing.abort();
  main.removeAttribute("aria-busy");
  main.replaceChildren(failure(message));
}

function failure(message, retry) {
  const box = element("div", { className: "empty", role: "alert" });
  box.append(element("h2", { textContent: message }));
  if (retry) box.append(element("button", { textContent: "Try again", onclick: retry }));
  return box;
}

// Shows a message until the next one, or Escape. `actions` maps the text of each button to what it does.
export function toast(message, actions = {}) {
  const buttons = Object.entries(actions).map(([textContent, onclick]) => element("button", { textContent, onclick }));
  document.querySelector("#toast").replaceChildren(...(message ? [message, ...buttons] : []));
}

// In place of `confirm`, which Airflow's frame does not allow.
export function agrees(question, yes) {
  const dialog = document.querySelector("#question");
  dialog.querySelector("p").textContent = question;
  dialog.querySelector("[value=yes]").textContent = yes;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
