// What the feedback buttons do. Each is given the data of the statement or sentence that it belongs to.

import { dialog, openEditor } from "./editor.js";
import { post, redraw, toast } from "./page.js";

const DONE = { right: "Marked right.", wrong: "Marked wrong.", fixed: "Fixed.", added: "Added.", reviewed: "Marked complete." };
let saving = false;

export const actions = {
  right: (subject) => give("right", subject),
  wrong: (subject) => give("wrong", subject),
  reviewed: (subject) => give("reviewed", subject),
  edit: (subject) => openEditor(subject, (label) => give(subject.statement ? "fixed" : "added", subject, label)),
  cancel: () => dialog.close(),
  withdraw: ({ ids }) => withdraw(JSON.parse(ids)),
};

function give(verdict, subject, label) {
  const [cause, effect] = [subject.cause, subject.effect].map((span) => span && JSON.parse(span));
  return save("/feedback", { verdict, document_id: subject.document, at: subject.at, cause, effect, label }, (ids) => {
    // Only complete sentences can be trained on, so every verdict invites one.
    const next = verdict === "reviewed" ? {} : { "Check the whole sentence": () => actions.edit({ ...subject, statement: null }) };
    toast(DONE[verdict], { Undo: () => withdraw(ids), ...next });
  });
}

function withdraw(ids) {
  return save("/feedback/withdraw", ids, () => toast("Withdrawn."));
}

async function save(path, body, announce) {
  if (saving) return; // a double click
  saving = true;
  try {
    const ids = await post(path, body);
    dialog.close();
    announce(ids);
    await keepingFocus(redraw);
  } finally {
    saving = false;
  }
}

// Focus returns to the same statement or sentence, or to the statement that has taken its place.
async function keepingFocus(change) {
  const statements = () => [...document.querySelectorAll(".statement")];
  const focused = document.activeElement.closest(".statement, .sentence");
  const place = statements().indexOf(focused);
  await change();
  if (focused) (document.getElementById(focused.id) ?? statements()[place])?.focus({ preventScroll: true });
}
