// The review page: one key a verdict. The next case is already here, and saving follows behind.

import { request, reviewUrl } from "./api.js";
import { CardView } from "./card.js";
import { count, el, fill, followLinks } from "./dom.js";
import { Hand } from "./hand.js";
import { History } from "./history.js";
import { isTyping, keyButton, keyOf, LABELS, VERDICT_KEYS } from "./keys.js";
import { outboxOf } from "./outbox.js";
import { emptyQueue, Progress } from "./progress.js";
import { prefetchDocument } from "./viewer.js";

// Nobody reads a case faster, so a key that comes sooner is the second half of a double tap.
const LEAST_DWELL_MS = 180;
const DOUBLE_CLICK_MS = 400;
const TICK_MS = 2000;
const RENEW_TICKS = 10;
const IDLE_MS = 240000;
const UNDO_DEPTH = 50;
const DOCUMENTS_AHEAD = 5;
const LONGEST_NOTE = 10000;

export function mount(root, component, signal) {
  followLinks(root, component);
  new Review(root, component.data, signal);
}

class Review {
  #shown = null;
  #shownAt = 0;
  // A past verdict that is open for change: { card, past }.
  #revisited = null;

  constructor(root, data, signal) {
    this.data = data;
    this.outbox = outboxOf(data);
    this.hand = new Hand(data.benchmark, this.outbox, () => signal.aborted || this.#render());
    this.view = new CardView(data.benchmark);
    this.history = new History(data.benchmark, (past) => this.#revisit(past));
    this.progress = new Progress();
    this.memoryKey = `arbiter-review ${JSON.stringify([data.workspace, data.reviewer, data.benchmark])}`;
    Object.assign(this, { steps: [], drafts: {} }, this.#recall());
    this.#build(root);
    this.#listen(signal);
    this.#render();
    this.hand.refill();
  }

  #build(root) {
    this.stage = el(".stage");
    this.said = el("span.said", { role: "status" });
    this.saving = el("span.saving");
    this.note = el("input.note", { placeholder: "Note for this verdict (N)", maxlength: LONGEST_NOTE, "aria-label": "Note", input: () => this.#keepDraft() });
    this.buttons = Object.entries(VERDICT_KEYS).map(([key, verdict]) => [verdict, keyButton(key, verdict, "", (event) => this.#judge(verdict, event))]);
    this.skipButton = keyButton("S", "skip", "Skip", (event) => this.#skip(event));
    this.undoButton = keyButton("U", "undo", "Undo", () => this.#undo());
    const { guidelines } = this.data;
    this.guidelines = el(".guidelines.literal", { click: () => this.guidelines.classList.toggle("open"), title: "Show all (G)", hidden: !guidelines && "" }, el("span.label", {}, "Guidelines "), guidelines);
    const top = el(".top", {}, this.progress.node, this.said, this.saving, keyButton("H", "history-key", "Your verdicts", () => this.#toggleHistory()));
    const keys = el(".keys", {}, this.buttons.map(([, button]) => button), this.note, this.skipButton, this.undoButton);
    fill(root, el(".review", {}, top, this.stage, this.guidelines, keys, this.history.node));
  }

  #listen(signal) {
    let ticks = 0;
    const timer = setInterval(() => {
      // An idle reviewer stops renewing, so their cases lapse to others.
      const renew = ++ticks % RENEW_TICKS === 0 && performance.now() - this.#shownAt < IDLE_MS;
      if (renew || this.hand.problem || (!this.hand.cards.length && !document.hidden)) this.hand.refill();
    }, TICK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      this.hand.release();
    });
    addEventListener("pagehide", () => this.hand.release(), { signal });
    addEventListener("keydown", (event) => this.#press(event), { signal, capture: true });
    this.outbox.addEventListener("change", () => this.#showSaving(), { signal });
    this.outbox.addEventListener("saved", ({ detail }) => this.#saved(detail.stale), { signal });
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (isTyping(event)) {
      if (["Enter", "Escape"].includes(event.key) && !event.isComposing) this.note.blur();
      return;
    }
    const key = keyOf(event);
    const action = this.#actions(event)[key];
    if (action && !event.repeat) action();
    const step = { arrowdown: 1, arrowup: -1 }[key];
    if (step && this.history.isOpen) this.history.move(step);
    else if (!action && !(this.#shown && this.view.press(key))) return;
    event.preventDefault();
    event.stopPropagation();
  }

  #actions(event) {
    const always = { h: () => this.#toggleHistory(), escape: () => this.#leave() };
    if (this.history.isOpen) return always;
    return {
      ...always,
      ...Object.fromEntries(Object.entries(VERDICT_KEYS).map(([key, verdict]) => [key, () => this.#judge(verdict, event)])),
      s: () => this.#skip(event),
      u: () => this.#undo(),
      n: () => this.note.focus(),
      g: () => this.guidelines.click(),
    };
  }

  #hasSeen(event) {
    const least = event.detail > 1 ? DOUBLE_CLICK_MS : LEAST_DWELL_MS;
    if (this.#shown && event.timeStamp - this.#shownAt >= least) return true;
    if (this.#shown) this.#say("doubt", "That key came too soon after the last, and was not counted.");
    return false;
  }

  #judge(verdict, event) {
    const card = this.#shown;
    if (!LABELS[card?.asks]?.[verdict] || !this.#hasSeen(event)) return;
    const [note, ms, revisited] = [this.note.value, Math.round(event.timeStamp - this.#shownAt), this.#revisited];
    const fields = { case: card.case, basis: card.basis, verdict, note, via: revisited ? "pick" : "queue", ms };
    const id = this.outbox.add(this.data.benchmark, fields);
    this.progress.time(ms);
    this.#say(verdict, `${LABELS[card.asks][verdict]}: ${card.item}`);
    this.#advance({ how: revisited ? "changed" : "judged", case: card.case, card, id, note });
  }

  #skip(event) {
    if (this.#revisited) return this.#leave();
    if (!this.#hasSeen(event)) return;
    this.#say("", `Skipped: ${this.#shown.item}`);
    this.#advance({ how: "skipped", case: this.#shown.case, card: this.#shown, note: this.note.value });
  }

  #advance(step) {
    this.steps = [...this.steps, step].slice(-UNDO_DEPTH);
    delete this.drafts[step.case];
    if (this.#revisited) this.#revisited = null;
    else this.hand.take(step.how);
    this.note.blur();
    this.#render();
  }

  async #undo() {
    const step = this.steps.pop();
    if (!step) return this.#say("", "Nothing to undo. H lists your earlier verdicts.");
    if (step.id) this.outbox.add(this.data.benchmark, { case: step.case, undoes: step.id });
    this.#say("", step.how === "changed" ? "Undone: your earlier verdict stands." : "Undone.");
    this.#revisited = null;
    this.#remember();
    if (step.how !== "changed") {
      // After a reload the card has to be fetched, and no key may land on another meanwhile.
      if (!step.card) this.#shown = null;
      const card = step.card ?? (await this.#fetchCard(step.case));
      if (step.note) this.drafts[step.case] = step.note;
      if (card) this.hand.putBack(card, step.how);
    }
    this.#render();
  }

  async #revisit(past) {
    const card = await this.#fetchCard(past.case);
    this.history.close();
    if (!card) return;
    this.#revisited = { card, past };
    if (past.note) this.drafts[card.case] ??= past.note;
    this.#say(past.verdict, `You said ${past.verdict}. Give a new verdict, or go back with Esc.`);
    this.#render();
  }

  #fetchCard(id) {
    return request(reviewUrl(this.data.benchmark, `cards/${id}`)).catch((error) => this.#say("bad", error.message));
  }

  #toggleHistory() {
    if (this.history.isOpen) this.history.close();
    else this.history.open();
  }

  #leave() {
    if (this.history.isOpen) return this.history.close();
    if (this.#revisited) this.#say("", "");
    this.#revisited = null;
    this.#render();
  }

  #saved(stale) {
    if (stale.length) this.#say("doubt", `${count(stale.length, "verdict")} kept but not counted: the question, source or key had changed.`);
    if (stale.length || !this.hand.cards.length) this.hand.refill();
    if (this.history.isOpen) this.history.open();
  }

  #render() {
    const card = this.#revisited?.card ?? this.hand.cards[0] ?? null;
    if (!card) this.#showEmpty();
    else if (card !== this.#shown) this.#showCard(card);
    this.#shown = card;
    this.stage.classList.toggle("revisiting", Boolean(this.#revisited));
    for (const [verdict, button] of this.buttons) {
      const label = LABELS[card?.asks ?? "answer"][verdict];
      button.lastChild.textContent = label ?? LABELS.answer[verdict];
      button.disabled = !card || !label;
    }
    this.note.disabled = this.skipButton.disabled = !card;
    this.undoButton.disabled = !this.steps.length;
    this.progress.show(this.hand.counts);
    this.#showSaving();
    this.#remember();
    setTimeout(() => this.hand.cards.slice(1, DOCUMENTS_AHEAD).forEach((next) => prefetchDocument(this.data.benchmark, next)), 50);
  }

  #showCard(card) {
    if (!this.view.node.isConnected) fill(this.stage, this.view.node);
    this.view.show(card);
    this.note.value = this.drafts[card.case] ?? "";
    this.#shownAt = performance.now();
  }

  #showEmpty() {
    const empty = emptyQueue(this.hand, this.data.links);
    if (empty.textContent !== this.stage.textContent) fill(this.stage, empty);
    this.note.value = "";
  }

  #showSaving() {
    const { entries, problem } = this.outbox;
    const waiting = `${entries.size} not saved yet`;
    this.saving.textContent = !entries.size ? "All saved" : problem ? `${waiting}, kept in this browser. ${problem}` : waiting;
    this.saving.className = `saving${entries.size && problem ? " chip bad" : ""}`;
  }

  #say(tone, text) {
    fill(this.said, text && el("span", { class: `chip ${tone}` }, text));
  }

  #keepDraft() {
    if (this.#shown) this.drafts[this.#shown.case] = this.note.value;
    this.#remember();
  }

  // Undo and half-written notes survive a reload, where the browser allows storage.
  #remember() {
    try {
      const steps = this.steps.map(({ card, ...rest }) => rest);
      sessionStorage.setItem(this.memoryKey, JSON.stringify({ steps, drafts: this.drafts }));
    } catch {}
  }

  #recall() {
    try {
      return JSON.parse(sessionStorage.getItem(this.memoryKey));
    } catch {
      return null;
    }
  }
}
