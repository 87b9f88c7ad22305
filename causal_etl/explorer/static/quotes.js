// The drawer that shows the quotes behind a number.

import { fill } from "./page.js";
import { root } from "./server.js";

const drawer = document.querySelector("#quotes");
let asking = new AbortController();

export function showQuotes(query) {
  asking.abort();
  asking = new AbortController();
  drawer.firstElementChild.replaceChildren();
  drawer.showModal();
  fill(drawer.firstElementChild, `${root}/quotes${query}`, asking.signal);
}

drawer.addEventListener("click", ({ target, clientX }) => {
  if (target === drawer && clientX < drawer.offsetLeft) drawer.close(); // on the backdrop
});
