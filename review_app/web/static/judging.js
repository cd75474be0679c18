// Handles judging on every page: one keystroke gives one verdict on the current row, and is saved in the background.
//
// A row source (queue.js, list.js, reopened.js) says which rows those are. It has `rows` and the current `row`,
// the `slot` of a row that a key fills, and `advance`, `choose`, `changed` and `bringBack`.

import { fetchCard, login, newId } from "./api.js";
import { count, fill, message, nameOf } from "./dom.js";
import { Frame, RULINGS } from "./frame.js";
import { History } from "./history.js";
import { keyOf, LABELS, takesText, VERDICT_KEYS, verdictOn } from "./keys.js";
import { SavedState } from "./saved-state.js";
import { outboxOf } from "./outbox.js";
import { Reopened } from "./reopened.js";
import { isOpen } from "./rows.js";
import { SheetView } from "./sheet.js";
import { UndoStack } from "./undo.js";

// Nobody reads a case faster, so a key that comes sooner is the second half of a double tap.
const MIN_READING_MS = 180;
const TICK_MS = 2000;

export class Judging {
  #shown = null;
  #shownAt = 0;
  #picked = [];
  #reopened = null;
  // While an undo or a past case is being fetched, no key may land on another.
  #fetching = 0;
  #undoing = Promise.resolve();

  constructor(root, data, signal, RowSource) {
    Object.assign(this, { data, signal, outbox: outboxOf(data), savedState: new SavedState(data) });
    this.steps = new UndoStack(data.benchmark, this.outbox, this.savedState);
    this.main = new RowSource(data, this.outbox, () => this.#render(), this);
    this.view = new SheetView(data.benchmark, (row) => this.#choose(row));
    this.history = new History(data.benchmark, (past) => this.#openPast(past), () => this.#leave());
    this.frame = new Frame(data, this.main, this.history, (key, event) => this.#actions(event)[key]?.());
    fill(root, this.frame.node);
    this.#listen();
    this.#render();
    this.main.refresh();
    // Someone who is typing goes on typing: in the note, or in a filter above a list.
    if (data.list && takesText(document.activeElement)) return;
    if (this.savedState.kept.typing) this.frame.note.focus();
    else this.#focus();
  }

  get rowSource() {
    return this.#reopened ?? this.main;
  }

  say(tone, text) {
    this.frame.say(tone, text);
  }

  #listen() {
    const { signal, main, outbox } = this;
    const { node, note } = this.frame;
    const on = (target, name, act) => target.addEventListener(name, act, { signal });
    const timer = setInterval(() => main.tick(), TICK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      main.stopped = true;
      main.release?.();
    });
    on(window, "pagehide", () => main.release?.());
    on(window, "focus", () => main.refresh());
    on(document, "visibilitychange", () => document.hidden || main.refresh());
    for (const name of ["keydown", "pointerdown", "pointermove", "wheel"]) on(node, name, () => main.touch?.());
    // It listens on the sheet and not the window, so that keys meant for anything else do nothing.
    on(node, "keydown", (event) => this.#press(event));
    on(node, "click", (event) => event.target === note || this.history.isOpen || this.#focus());
    on(note, "input", () => this.#keepDraft());
    on(note, "focus", () => this.savedState.keep({ typing: true }));
    on(node, "focusin", (event) => event.target === note || this.savedState.keep({ typing: false }));
    on(login, "change", () => this.#render());
    on(outbox, "change", () => this.#render());
    on(outbox, "elsewhere", () => main.refresh());
    on(outbox, "delivered", ({ detail }) => this.#delivered(detail));
  }

  #focus() {
    this.frame.node.focus({ preventScroll: true });
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.target === this.frame.note) {
      if (event.key === "Enter") this.#saveNote();
      if (["Enter", "Escape"].includes(event.key)) this.#focus();
      return;
    }
    const key = keyOf(event);
    if (key === "enter" && event.target.matches("button, a")) return;
    const action = this.#actions(event)[key];
    if (action && (!event.repeat || "jk".includes(key))) action();
    const step = { arrowdown: 1, arrowup: -1 }[key];
    if (step && this.history.isOpen) this.history.move(step);
    else if (!action && !(this.#shown && this.view.press(key))) return;
    event.preventDefault();
    event.stopPropagation();
  }

  #actions(event) {
    const always = { escape: () => this.#leave(), h: () => this.main.hasHistory && this.#toggleHistory() };
    if (this.history.isOpen) return always;
    const then = (act) => () => (act(), this.#render());
    return {
      ...always,
      ...Object.fromEntries(Object.entries(VERDICT_KEYS).map(([key, verdict]) => [key, () => this.#judge(verdict, event)])),
      enter: () => (this.#shown?.gone ? this.#moveOn() : this.frame.stage.querySelector(".default")?.click()),
      a: () => this.#pickAlike(),
      s: () => this.rowSource.canSkip && this.#skip(event),
      u: () => event.detail > 1 || this.#undo(),
      j: () => this.#step(1),
      k: () => this.#step(-1),
      n: () => this.frame.note.focus(),
      g: () => this.frame.guidelines.click(),
      t: then(() => this.view.toggleRaw()),
      r: then(() => this.rowSource.toggleRuling?.()),
    };
  }

  // Returns whether a keystroke or click can have been meant for the row on screen.
  #isDeliberate(event) {
    if (!this.#shown) return false;
    if (this.#fetching || event.detail > 1 || event.timeStamp - this.#shownAt < MIN_READING_MS) {
      return this.say("doubt", "That came too soon after the last, and was not counted.");
    }
    return this.#shown.gone ? this.#moveOn() : true;
  }

  #moveOn() {
    this.say("doubt", `Nothing recorded on ${nameOf(this.#shown.card)}. ${this.#shown.gone}`);
    this.#advance();
  }

  #judge(pressed, event) {
    const { rowSource } = this;
    const row = this.#shown;
    const label = LABELS[row?.card.asks]?.[pressed];
    if (!label || (rowSource.slot === "ruling" && !RULINGS.includes(pressed)) || !this.#isDeliberate(event)) return;
    const verdict = verdictOn(row.card, pressed);
    const objection = rowSource.objection?.(row, verdict, this.frame.note.value.trim());
    if (objection) {
      this.#shownAt = performance.now();
      return this.say("doubt", objection);
    }
    const rows = this.#picked.length > 1 ? this.#picked : [row];
    const ms = Math.round((event.timeStamp - this.#shownAt) / rows.length);
    this.#record(rows, verdict, ms);
    this.say(verdict, `${label}: ${nameOf(row.card)}${rows.length > 1 ? `, ${rows.length} rows together` : ""}`);
    this.#advance();
  }

  #record(rows, verdict, ms) {
    const { slot, via } = this.rowSource;
    const shared = { verdict, via, ms, ruling: slot === "ruling", together: rows.length > 1 ? newId() : null };
    this.steps.take(this.rowSource, rows, (row) => {
      const { card } = row;
      const note = ((row !== this.#shown && this.savedState.draft(card.case)) || this.frame.note.value).trim();
      const fields = { ...shared, case: card.case, basis: card.basis, note, replaces: row[slot]?.id ?? "" };
      row[slot] = { id: this.outbox.add(this.data.benchmark, nameOf(card), fields), verdict, note, reviewer: this.data.reviewer };
      row.skipped = false;
      this.savedState.setDraft(card.case, null);
      return { id: row[slot].id, note };
    }, ms);
  }

  #skip(event) {
    if (!this.#isDeliberate(event)) return;
    const rows = (this.#picked.length > 1 ? this.#picked : [this.#shown]).filter(isOpen);
    if (rows.length) {
      this.steps.take(this.rowSource, rows, (row) => void (row.skipped = true));
      this.say("", `Skipped: ${nameOf(rows[0].card)}${this.frame.note.value ? ". Your note waits with it, in this browser." : ""}`);
    }
    this.#advance();
  }

  #advance() {
    if (this.#reopened) this.#reopened = null;
    else this.main.advance();
    this.#picked = [];
    this.#shown = null;
    this.#render();
  }

  #alike() {
    const row = this.#shown;
    if (!row?.card.group || row.gone) return [];
    return this.rowSource.rows.filter((other) => other === row || (other.card.group === row.card.group && isOpen(other)));
  }

  #pickAlike() {
    const alike = this.#alike();
    if (this.#shown) this.view.list.noteSeen();
    this.#picked = this.#picked.length ? [] : alike.filter((row) => row.seen || row === this.#shown);
    const unseen = alike.length - this.#picked.length;
    if (this.#picked.length) this.say("", `The next verdict goes to ${count(this.#picked.length, "row")}${unseen ? `; ${unseen} more have not been on screen` : ""}.`);
    else this.say("", alike.length > 1 ? "" : "No other open row has this answer.");
    this.#render();
  }

  #step(by) {
    const { rowSource } = this;
    if (rowSource.step) rowSource.step(by);
    else this.#choose(rowSource.rows[rowSource.rows.indexOf(rowSource.row) + by]);
  }

  #choose(row) {
    if (!row || row === this.rowSource.row) return;
    this.rowSource.choose(row);
    this.#render();
  }

  #undo() {
    if (this.#reopened) return this.say("doubt", "U is off while a past verdict is open. Give a new one, or go back with Esc.");
    if (login.ended || this.main.paused) return;
    this.#fetching += 1;
    this.#undoing = this.#undoing.then(() => this.#reopened || this.#takeBack()).finally(() => {
      this.#fetching -= 1;
      this.#render();
    });
  }

  async #takeBack() {
    try {
      const { rowSource, said } = await this.steps.takeBack(this.main);
      if (rowSource !== this.main) this.#reopened = rowSource;
      this.#shown = null;
      this.say("", said);
    } catch (error) {
      this.say("doubt", `Nothing was undone. ${error.message}`);
    }
  }

  #delivered(detail) {
    this.steps.delivered(detail);
    for (const row of this.main.rows) {
      if (detail.failed.includes(row.given?.id)) Object.assign(row, { given: null, gone: "Your verdict on it does not count." });
    }
    this.main.delivered(detail);
    this.#render();
  }

  #toggleHistory() {
    if (this.history.isOpen) return this.#leave();
    this.history.open(this.outbox.send());
    this.#render();
  }

  async #openPast(past) {
    this.#fetching += 1;
    try {
      const fetched = { card: await fetchCard(this.data.benchmark, past.case), given: past.stale ? null : past };
      const onSheet = this.main.rows.find(({ card, given }) => given && card.case === past.case);
      this.#reopened = new Reopened(Object.assign(onSheet ?? {}, fetched));
      this.say(past.verdict, `Your verdict was "${LABELS[fetched.card.asks][past.verdict] ?? past.verdict}"${past.stale ? ", before the case changed" : ""}. Give a new verdict, or go back with Esc.`);
    } catch (error) {
      this.say("bad", error.message);
    }
    this.#fetching -= 1;
    this.history.close();
    this.#focus();
    this.#render();
  }

  #leave() {
    if (this.history.isOpen) this.history.close();
    else if (this.#picked.length) this.#pickAlike();
    else if (this.#reopened) {
      this.say("doubt", this.#noteUnsaved() ? `The edited note on ${nameOf(this.#shown.card)} was not saved.` : "");
      this.savedState.setDraft(this.#reopened.row.card.case, null);
      this.#reopened = null;
    } else this.outbox.warnings = [];
    this.#focus();
    this.#render();
  }

  #keepDraft() {
    if (this.#shown) this.savedState.setDraft(this.#shown.card.case, this.frame.note.value);
    this.#render();
  }

  // Returns whether the note differs from the one saved with the reviewer's verdict on this row.
  #noteUnsaved() {
    const stored = this.#shown?.[this.rowSource.slot];
    return Boolean(stored) && (stored.reviewer ?? this.data.reviewer) === this.data.reviewer && stored.note !== this.frame.note.value.trim();
  }

  #saveNote() {
    if (!this.#noteUnsaved()) return;
    const row = this.#shown;
    this.#record([row], row[this.rowSource.slot].verdict, null);
    this.say("good", `The note on ${nameOf(row.card)} goes with your verdict, which is unchanged.`);
    this.#render();
  }

  #render() {
    if (this.signal.aborted) return;
    const { rowSource, frame, view } = this;
    const hadFocus = frame.node.matches(":focus-within");
    const row = login.ended ? null : rowSource.row;
    const fresh = row !== this.#shown || rowSource.slot !== this.shownSlot;
    if (fresh) this.#picked = [];
    this.#picked = this.#picked.filter((other) => other === row || isOpen(other));
    [this.#shown, this.shownSlot] = [row, rowSource.slot];
    rowSource.render?.();
    frame.showSaving(this.outbox, login.ended);
    if (fresh) {
      const stored = row?.[rowSource.slot];
      const own = (stored?.reviewer ?? this.data.reviewer) === this.data.reviewer ? stored?.note : "";
      frame.note.value = (row && this.savedState.draft(row.card.case)) ?? own ?? "";
    }
    frame.showKeys({
      rowSource,
      card: row?.card,
      alike: this.#alike().length,
      picked: this.#picked.length > 0,
      canUndo: this.savedState.kept.steps.length > 0 && !this.#reopened && !this.history.isOpen,
      typeset: view.typeset,
      hasFormulas: Boolean(row) && rowSource.rows.some(({ card }) => card.markdown.length || Object.keys(card.formulas).length),
      noteUnsaved: this.#noteUnsaved(),
    });
    frame.stage.classList.toggle("revisiting", Boolean(this.#reopened));
    if (row) {
      if (!view.node.isConnected) fill(frame.stage, view.node);
      view.show(rowSource.rows, row, this.#picked);
      if (row.gone) this.say("doubt", `${row.gone} Enter moves on.`);
    } else {
      const empty = login.ended ? this.#loggedOut() : rowSource.empty();
      if (empty.textContent !== frame.stage.textContent || view.node.isConnected) fill(frame.stage, empty);
    }
    if (fresh) this.#shownAt = performance.now();
    if (hadFocus && !frame.node.matches(":focus-within")) this.#focus();
  }

  #loggedOut() {
    const { size } = this.outbox.entries;
    const unsaved = size ? `\n${count(size, "verdict")} did not reach the desk. If your login only expired, a new one saves them; if it was revoked, they are void.` : "";
    return message("You are not logged in", `${login.remedy}${unsaved}`);
  }
}
