// Searches as the form changes, keeps the filters in the address bar, and exports what they find.

import { moveTo } from "./navigation.js";
import { element, redraw, refuse, toast } from "./page.js";
import { ask, queryOf, root } from "./server.js";

export const filters = document.querySelector("#filters");

// Returns whether the page now shows what the form asks for.
async function search() {
  toast();
  const unfinished = [...filters.querySelectorAll("[type=date]:invalid")].map((date) => date.labels[0].innerText.trim());
  if (unfinished.length) {
    refuse(`Finish the date in ${unfinished.join(" and ")}, or clear it.`);
    return false;
  }
  moveTo(new URL(`${root}/statements?${queryOf(filters)}`, location));
  return redraw();
}

// Searches first, so that the file holds what is on the screen, and a failure is shown and not downloaded.
export async function exportMatches() {
  if (await search()) element("a", { href: `${root}/export.csv?${queryOf(filters)}`, download: "" }).click();
}

if (filters) {
  filters.querySelector("details").open ||= matchMedia("(min-width: 801px)").matches;
  filters.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  filters.addEventListener("change", ({ target }) => target.checkValidity() && search());
  // A date that is half typed has no value, and so no change.
  filters.addEventListener("focusout", ({ target }) => target.checkValidity?.() === false && search());

  const company = filters.elements.company;
  company.addEventListener("input", async () => {
    const start = company.value;
    const options = await ask(`${root}/companies?${new URLSearchParams({ start })}`).catch(() => "");
    if (company.value === start) company.list.innerHTML = options;
  });
}
