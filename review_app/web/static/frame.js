// What surrounds the sheet: the line above it, and the keys below. Every button does what its key does.

import { chip, el, fill } from "./dom.js";
import { keyButton, LABELS, VERDICT_KEYS } from "./keys.js";

const LONGEST_NOTE = 10000;
const MOST_WARNINGS = 3;
export const RULINGS = ["correct", "wrong", "hallucination"];

export class Frame {
  stage = el(".stage");
  #said = el("span.said", { role: "status" });
  #saving = el("span.saving");
  #alerts = el(".alerts", { role: "alert" });
  #unsaved = el("span.chip.doubt.unsaved-note", {}, "Not saved: Enter in the note saves it");

  constructor({ guidelines, list }, rowSource, history, press) {
    const button = (key, name, label) => keyButton(key, name, label, (event) => press(key.toLowerCase(), event));
    this.verdicts = Object.entries(VERDICT_KEYS).map(([key, verdict]) => [verdict, button(key, verdict, "")]);
    this.buttons = {
      all: button("A", "all", ""),
      ruling: button("R", "as-ruling", "As a ruling"),
      skip: button("S", "skip", "Skip"),
      undo: button("U", "undo", "Undo"),
      raw: button("T", "small", ""),
    };
    this.note = el("input.note", { placeholder: "Note (N)", maxlength: LONGEST_NOTE, "aria-label": "Note" });
    this.guidelines = el(".guidelines.literal", { click: () => this.guidelines.classList.toggle("open"), title: "Show all (G)", hidden: !guidelines && "" }, el("span.label", {}, "Guidelines "), guidelines);
    const { all, ruling, skip, undo, raw } = this.buttons;
    const top = el(".top", {}, rowSource.status, this.#said, this.#saving, raw, rowSource.hasHistory && button("H", "small", "Your verdicts"));
    const idle = el("span.chip.unfocused", {}, "Click the sheet to use the keys");
    const keys = el(".keys", {}, this.verdicts.map(([, node]) => node), all, ruling, this.note, rowSource.canSkip && skip, undo, idle, this.#unsaved);
    this.node = el(list === "answers" ? ".review.under-filters" : ".review", { tabindex: 0 }, top, rowSource.above, this.#alerts, this.stage, rowSource.below, this.guidelines, keys, history.node);
    this.dismiss = el("button.tool", { click: (event) => press("escape", event) }, "Dismiss (Esc)");
  }

  say(tone, text) {
    fill(this.#said, text && chip(tone, text));
    this.#said.title = text ?? "";
  }

  showKeys({ rowSource, card, alike, picked, canUndo, typeset, hasFormulas, noteUnsaved }) {
    const ruling = rowSource.slot === "ruling";
    for (const [verdict, button] of this.verdicts) {
      const label = LABELS[card?.asks ?? "answer"][verdict];
      button.lastChild.textContent = label ?? LABELS.answer[verdict];
      button.hidden = ruling && !RULINGS.includes(verdict);
      button.disabled = !card || !label;
    }
    const { all, skip, undo, raw } = this.buttons;
    // It keeps its place, so that no button moves under the pointer.
    all.hidden = !rowSource.canSkip;
    all.disabled = alike < 2;
    all.lastChild.textContent = alike < 2 ? "All alike" : `All ${alike} alike`;
    all.ariaPressed = picked;
    Object.assign(this.buttons.ruling, { hidden: !rowSource.toggleRuling, ariaPressed: ruling });
    raw.hidden = !hasFormulas;
    raw.lastChild.textContent = typeset ? "Raw text" : "Typeset";
    skip.disabled = !card;
    undo.disabled = !canUndo;
    // Never disabled: it would lose the focus, and the rest of a sentence would go elsewhere.
    this.note.readOnly = !card;
    this.#unsaved.hidden = !noteUnsaved;
  }

  showSaving({ entries, problem, warnings }, loggedOut) {
    const waiting = `${entries.size} not saved yet`;
    const text = loggedOut ? "Not logged in" : !entries.size ? "All saved" : problem ? `${waiting}, kept in this browser. ${problem}` : waiting;
    this.#saving.textContent = text;
    this.#saving.className = `saving${loggedOut || (entries.size && problem) ? " chip bad" : ""}`;
    if (warnings.length === this.warningsShown) return;
    this.warningsShown = warnings.length;
    const lines = warnings.slice(-MOST_WARNINGS).map(({ text }) => text);
    if (warnings.length > MOST_WARNINGS) lines.push(`And ${warnings.length - MOST_WARNINGS} more.`);
    fill(this.#alerts, lines.length && el(".notice", {}, el("span.literal", {}, lines.join("\n")), this.dismiss));
  }
}
