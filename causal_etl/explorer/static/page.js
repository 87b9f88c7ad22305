// Asking the server, and redrawing the page without losing the reader's place.

export const root = document.documentElement.dataset.root;
const main = document.querySelector("main");
let drawing = new AbortController();

export async function ask(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

export async function post(path, body) {
  const headers = { "Content-Type": "application/json", "X-Requested-With": "explorer" };
  return JSON.parse(await ask(root + path, { method: "POST", headers, body: JSON.stringify(body) }));
}

export async function redraw() {
  drawing.abort(); // or a slow answer to an earlier search could land on top of this one
  drawing = new AbortController();
  main.setAttribute("aria-busy", "true");
  const html = await ask(location.href, { signal: drawing.signal });
  const page = new DOMParser().parseFromString(html, "text/html");
  page.querySelector("#charts")?.append(...document.querySelector("#charts").childNodes);
  main.replaceChildren(...page.querySelector("main").childNodes);
  main.removeAttribute("aria-busy");
  drawCharts();
}

export async function drawCharts() {
  const charts = document.querySelector("#charts");
  if (!charts) return;
  charts.setAttribute("aria-busy", "true");
  try {
    charts.innerHTML = await ask(charts.dataset.source, { signal: drawing.signal });
  } catch (error) {
    if (error.name !== "AbortError") charts.textContent = error.message;
  }
  charts.removeAttribute("aria-busy");
}

// Shows a message until the next one, or Escape. `actions` maps the text of each button to what it does.
export function toast(message, actions = {}) {
  const buttons = Object.entries(actions).map(([textContent, onclick]) =>
    Object.assign(document.createElement("button"), { textContent, onclick }),
  );
  document.querySelector("#toast").replaceChildren(...(message ? [message, ...buttons] : []));
}
