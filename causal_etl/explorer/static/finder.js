// Boxes that suggest entities and topics as one types. A choice opens its page, or joins the box's watch list.

import { visit } from "./navigation.js";
import { element } from "./page.js";
import { ask, root } from "./server.js";
import { change } from "./watching.js";

const PAUSE_MS = 120;
let asking = new AbortController();
let suggested = Promise.resolve();

const listOf = (input) => input.nextElementSibling;
const optionsOf = (input) => [...listOf(input).querySelectorAll("[role=option]")];

function close(input) {
  asking.abort();
  listOf(input).replaceChildren();
  select(input);
}

function select(input, chosen) {
  for (const option of optionsOf(input)) option.ariaSelected = option === chosen;
  input.ariaActiveDescendantElement = chosen ?? null;
  input.ariaExpanded = Boolean(chosen);
}

async function suggest(input) {
  if (!input.value.trim()) return close(input);
  asking.abort();
  const { signal } = (asking = new AbortController());
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  const query = new URLSearchParams({ q: input.value, or_words: !input.dataset.path });
  try {
    listOf(input).innerHTML = await ask(`${root}/suggestions?${query}`, { signal });
  } catch (error) {
    if (signal.aborted) return;
    listOf(input).replaceChildren(element("p", { textContent: error.message, className: "down" }));
  }
  select(input, optionsOf(input)[0]);
}

async function choose(input, option) {
  if (!input.dataset.path) return visit(option.dataset.address);
  await change(input.dataset.path, { member: option.dataset.id, watched: true });
  document.getElementById(input.id).focus();
}

function move(input, by) {
  const options = optionsOf(input);
  select(input, options.at((options.findIndex((option) => option.ariaSelected === "true") + by) % options.length));
}

const KEYS = {
  ArrowDown: (input) => move(input, 1),
  ArrowUp: (input) => move(input, -1),
  Escape: close,
  async Enter(input) {
    await suggested; // a quick typist is ahead of the list
    const option = listOf(input).querySelector("[aria-selected=true]");
    if (option) await choose(input, option);
  },
};

function on(type, handle) {
  document.addEventListener(type, (event) => {
    const input = event.target.closest?.(".finder")?.querySelector("input");
    if (input) handle(input, event);
  });
}

for (const type of ["input", "focusin"]) on(type, (input) => (suggested = suggest(input)));
on("focusout", close);
on("keydown", (input, event) => {
  if (!KEYS[event.key] || event.isComposing) return;
  event.preventDefault();
  KEYS[event.key](input);
});
on("mousedown", (input, event) => event.target !== input && event.preventDefault()); // keeps the focus, and so the list
on("click", (input, { target }) => target.closest("[role=option]") && choose(input, target.closest("[role=option]")));
