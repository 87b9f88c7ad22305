// The dialog that fixes a statement or adds one.

import { ask, root } from "./page.js";
import { Passage } from "./passage.js";

export const dialog = document.querySelector("#editor");

// `subject` is the data of a statement or a sentence. `save` is given the label when the form is sent.
export async function openEditor({ document: id, at, statement }, save) {
  const query = new URLSearchParams(statement ? { at, statement } : { at });
  dialog.innerHTML = await ask(`${root}/documents/${id}/editor?${query}`);
  const form = dialog.querySelector("form");
  const passage = new Passage(form.querySelector(".passage"), JSON.parse(form.dataset.passage));
  for (const part in passage.spans) watchPart(form, passage, part);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save({ ...passage.spans, ...attributes(form) });
  });
  dialog.showModal();
}

function watchPart(form, passage, part) {
  const input = form.elements[part];
  const button = form.querySelector(`[data-take=${part}]`);

  function set(span) {
    passage.spans[part] = span;
    passage.draw();
    input.setCustomValidity(span || !input.value.trim() ? "" : "Type the words exactly as the passage has them.");
  }

  function take(span) {
    input.value = passage.words(span);
    set(span);
  }

  take(JSON.parse(input.dataset.span ?? "null"));
  input.addEventListener("input", () => set(passage.find(input.value.trim(), part)));
  button.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the selection
  button.addEventListener("click", () => {
    const span = passage.selected();
    if (span) take(span);
    else input.focus();
  });
}

function attributes(form) {
  const chosen = [...form.querySelectorAll("select")].map((select) => [select.name, select.value || null]);
  const ticked = new FormData(form).getAll("drivers");
  // A list's drivers are in the order of its items, which check boxes cannot say.
  const kept = JSON.parse(form.querySelector("fieldset").dataset.given).filter((driver) => ticked.includes(driver));
  return { ...Object.fromEntries(chosen), drivers: [...kept, ...ticked.filter((driver) => !kept.includes(driver))] };
}
