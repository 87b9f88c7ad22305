// The dialog that fixes a statement or adds one.

import { agrees } from "./page.js";
import { Passage } from "./passage.js";
import { ask, root } from "./server.js";

export const dialog = document.querySelector("#editor");
let hasWork = () => false;

// `subject` is the data of a statement or a sentence. `save` is given the label, or null if the form was left alone, and
// whether the sentence is complete.
export async function openEditor({ document: id, at, statement }, save) {
  const query = new URLSearchParams(statement ? { at, statement } : { at });
  dialog.innerHTML = await ask(`${root}/documents/${id}/editor?${query}`);
  const form = dialog.querySelector("form");
  const passage = new Passage(form.querySelector(".passage"), JSON.parse(form.dataset.passage));
  for (const part in passage.spans) watchPart(form, passage, part);

  const entered = () => JSON.stringify([...new FormData(form)]);
  const atFirst = entered();
  hasWork = () => dialog.open && entered() !== atFirst;

  function send(complete) {
    if (complete && !hasWork()) save(null);
    else if (isFilledIn(form)) save({ ...passage.spans, ...attributes(form) }, complete);
  }

  const complete = form.querySelector(".complete");
  complete?.addEventListener("click", () => send(true));
  form.addEventListener("input", () => complete?.replaceChildren(complete.dataset[hasWork() ? "edited" : "untouched"]));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(false);
  });
  dialog.showModal();
}

export async function closeEditor() {
  if (!hasWork() || (await agrees("What you have entered is not saved.", "Discard it"))) dialog.close();
}

export function refuseEdit(message) {
  dialog.querySelector("[role=alert]").textContent = message;
}

// On the key and not on `cancel`, which a browser lets a page refuse only once.
dialog.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.preventDefault();
  closeEditor();
});
window.addEventListener("beforeunload", (event) => hasWork() && event.preventDefault());

// Marks and names everything that is missing, all at once.
function isFilledIn(form) {
  const stated = form.elements.kind.value === "stated";
  const drivers = form.querySelector("fieldset");
  const fields = [...form.querySelectorAll(".part input, select"), drivers];
  const isBlank = (field) => (field === drivers ? !drivers.querySelector(":checked") : !field.value.trim());
  const missing = fields.filter((field) => isBlank(field) && (field.matches("input") ? field.required : stated));
  const mistyped = fields.filter((field) => field.validity.customError);
  for (const field of fields) field.ariaInvalid = missing.includes(field) || mistyped.includes(field) ? "true" : null;

  const names = (some) => new Intl.ListFormat("en-GB").format(some.map((field) => field.name || "drivers"));
  const faults = [
    missing.length && `Fill in the ${names(missing)}.`,
    mistyped.length && `Type the ${names(mistyped)} exactly as the passage has the words.`,
  ].filter(Boolean);
  refuseEdit(faults.join(" "));
  return !faults.length;
}

function watchPart(form, passage, part) {
  const input = form.elements[part];
  const button = form.querySelector(`[data-take=${part}]`);

  function set(span) {
    passage.spans[part] = span;
    passage.draw();
    input.setCustomValidity(span || !input.value.trim() ? "" : "Not in the passage");
  }

  function take(span) {
    input.value = passage.words(span);
    set(span);
    form.dispatchEvent(new Event("input"));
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
