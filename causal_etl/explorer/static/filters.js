// Searches as the form changes, and keeps the filters in the address bar.

import { ask, redraw, root, toast } from "./page.js";

export function watchFilters(form) {
  function search() {
    if (!form.checkValidity()) return; // a date that is half typed
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim()));
    const url = new URL(`${root}/?${query}`, location);
    if (url.search === location.search) return;
    history.pushState(null, "", url);
    follow();
  }

  function follow() {
    // Airflow copies its frame's address into the address bar whenever the frame loads.
    window.frameElement?.dispatchEvent(new Event("load"));
    toast();
    return redraw();
  }

  form.addEventListener("change", search);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  window.addEventListener("popstate", () => {
    const query = new URLSearchParams(location.search);
    for (const field of form.querySelectorAll("[name]")) field.value = query.get(field.name) ?? "";
    follow();
  });

  const company = form.elements.company;
  company.addEventListener("input", async () => {
    const start = company.value;
    const options = await ask(`${root}/companies?${new URLSearchParams({ start })}`);
    if (company.value === start) company.list.innerHTML = options;
  });
}
