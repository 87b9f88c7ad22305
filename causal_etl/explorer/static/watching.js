// Changing watch lists. A control names the path to post to, and what to send.

import { agrees, redraw } from "./page.js";
import { post } from "./server.js";

export async function change(path, body) {
  await post(path, body);
  await redraw();
}

export async function send({ path, body = "{}", question }) {
  if (!question || (await agrees(question, "Delete"))) await change(path, JSON.parse(body));
}

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.path) return;
  event.preventDefault();
  change(event.target.dataset.path, Object.fromEntries(new FormData(event.target)));
});
