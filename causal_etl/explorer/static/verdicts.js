// What the feedback buttons do. Each is given the data of the statement or sentence that it belongs to.

import { closeEditor, dialog, openEditor } from "./editor.js";
import { agrees, redraw, toast } from "./page.js";
import { post } from "./server.js";

const DONE = { right: "Marked right.", wrong: "Marked wrong.", fixed: "Fixed.", added: "Added.", reviewed: "Marked complete." };
const NEEDS_CONSENT = 428;
let saving = false;

export const verdicts = {
  right: (subject) => give("right", subject),
  wrong: (subject) => give("wrong", subject),
  edit: (subject) =>
    openEditor(subject, (label, complete) => {
      if (!label) return give("reviewed", subject);
      return give(subject.statement ? "fixed" : "added", subject, { label, complete });
    }),
  cancel: closeEditor,
  withdraw: ({ ids }) => withdraw(JSON.parse(ids)),
};

function give(verdict, subject, { label, complete } = {}) {
  const [cause, effect] = [subject.cause, subject.effect].map((span) => span && JSON.parse(span));
  return save("/feedback", { verdict, document_id: subject.document, at: subject.at, cause, effect, label, complete }, (ids) => {
    // Only complete sentences can be trained on, so every verdict invites one.
    const check = { "Check the whole sentence": () => verdicts.edit({ ...subject, statement: null }) };
    const next = verdict === "reviewed" || complete ? {} : check;
    toast(complete ? "Added, and marked complete." : DONE[verdict], { Undo: () => withdraw(ids), ...next });
  });
}

async function withdraw(ids, query = "") {
  try {
    await save(`/feedback/withdraw${query}`, ids, () => toast("Withdrawn."));
  } catch (error) {
    if (error.status !== NEEDS_CONSENT) throw error;
    if (await agrees(error.message, "Withdraw")) await withdraw(ids, "?confirmed=true");
  }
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
