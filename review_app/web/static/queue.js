// The Review page's row source. It holds the sheet on screen and those fetched ahead of it.

import { newId, request, reviewUrl } from "./api.js";
import { Progress } from "./progress.js";
import { isOpen } from "./rows.js";
import { prefetchDocument } from "./viewer.js";

const SIZE = 10;
const REFILL_AT = { cases: 6, sheets: 2 };
const MOST_LISTED = 2000;
// How long the server reserves a case. It must equal HOLD_SECONDS there.
const HOLD_MS = 300000;
const RENEW_MS = 10000;
const COUNTED_AS = { open: "for_you", judged: "judged_by_you", skipped: "skipped_by_you" };

const stateOf = ({ given, skipped }) => (given ? "judged" : skipped ? "skipped" : "open");

export class Queue {
  slot = "given";
  canSkip = true;
  hasHistory = true;
  rows = [];
  row = null;
  counts = null;
  problem = null;
  // True once the reviewer has been idle for longer than a reservation lasts, so a colleague may have the cases.
  paused = false;
  #dealt = [];
  // The cases judged or skipped in this tab, which the server's latest response may still list.
  #done = new Set();
  // The changes made since the latest request was sent, which its response cannot reflect.
  #unconfirmed = [];
  #unskipAll = false;
  #tab = newId();
  #activeAt = Date.now();
  #askedAt = 0;
  #asking = false;
  #askAgain = false;
  #resuming = false;

  constructor(data, outbox, onChange, { savedState }) {
    Object.assign(this, { benchmark: data.benchmark, between: data.between, via: data.between ? "between" : "queue", outbox, onChange, savedState });
    this.progress = new Progress(data, this, outbox);
    this.status = this.progress.node;
  }

  // Notes that the reviewer has moved the pointer, scrolled or typed.
  touch() {
    this.#pauseIfAway();
    this.#activeAt = Date.now();
  }

  tick() {
    this.#pauseIfAway();
    if (!document.hidden && (this.problem || !this.row || Date.now() - this.#askedAt > RENEW_MS)) this.refresh();
  }

  resume() {
    Object.assign(this, { paused: false, counts: this.problem ? this.counts : null });
    this.#activeAt = Date.now();
    this.#resuming = true;
    this.refresh();
    this.onChange();
  }

  // A row has been judged, skipped or brought back. `before` is what it was.
  changed(row, before, ms) {
    const change = { case: row.card.case, from: stateOf(before), to: stateOf(row) };
    this.#unconfirmed.push(change);
    this.#recount(change);
    this.#done[change.to === "open" ? "delete" : "add"](change.case);
    if (ms) this.progress.time(ms);
    if (![change.from, change.to].includes("skipped")) return;
    this.savedState.setSkip(change.case, Boolean(row.skipped));
    queueMicrotask(() => this.refresh());
  }

  advance() {
    const at = this.rows.indexOf(this.row);
    this.row = [...this.rows.slice(at + 1), ...this.rows].find(isOpen) ?? null;
    if (this.row) return;
    this.#openNext();
    const ahead = this.#waiting().filter((card) => card.sheet !== this.row?.card.sheet);
    if (ahead.length <= REFILL_AT.cases || new Set(ahead.map((card) => card.sheet)).size <= REFILL_AT.sheets) setTimeout(() => this.refresh());
  }

  choose(row) {
    this.row = row;
  }

  bringBack(rows, row) {
    const open = rows.filter(isOpen).map(({ card }) => card);
    this.#dealt = [...open, ...this.#dealt.filter((card) => !open.some((other) => other.case === card.case))];
    Object.assign(this, { rows, row });
  }

  bringBackSkipped() {
    this.#unskipAll = true;
    this.resume();
  }

  delivered({ submissions, failed }) {
    if (failed.length || !this.row || submissions.some((sent) => sent.undoes)) this.refresh();
  }

  render() {
    this.progress.show();
  }

  empty() {
    return this.progress.empty();
  }

  async refresh() {
    this.#askAgain = this.#asking;
    if (this.#asking || this.stopped) return;
    this.#asking = true;
    this.#askedAt = Date.now();
    const [had, unsent, resuming] = [this.#held(), this.outbox.waiting(this.benchmark), this.#resuming];
    this.#unconfirmed = [];
    try {
      this.#merge(await this.#deal(this.paused ? 0 : SIZE, had), had, unsent);
      this.problem = null;
    } catch (error) {
      this.problem = error.message;
    }
    this.#asking = false;
    if (resuming) this.#resuming = false;
    // A sheet that the reviewer is looking at is never replaced.
    if (!this.row || (this.row.gone && document.hidden)) this.#openNext();
    this.onChange();
    if (this.#askAgain && (!this.problem || this.#resuming)) this.refresh();
    this.#prefetch();
  }

  // Releases the reserved cases now, so that colleagues need not wait for the reservation to expire.
  release() {
    this.#askAgain = false;
    this.#deal(0, [], { keepalive: true }).catch(() => {});
  }

  #pauseIfAway() {
    if (this.paused || Date.now() - this.#activeAt < HOLD_MS) return;
    Object.assign(this, { paused: true, rows: [], row: null });
    this.refresh();
    this.onChange();
  }

  #waiting() {
    return this.#dealt.filter((card) => !this.#done.has(card.case));
  }

  #held() {
    return [...this.rows.filter(isOpen).map(({ card }) => card), ...this.#waiting()];
  }

  #openNext() {
    const waiting = this.paused || this.#resuming ? [] : this.#waiting();
    const end = waiting.findIndex((card) => card.sheet !== waiting[0].sheet);
    this.rows = waiting.slice(0, end < 0 ? undefined : end).map((card) => ({ card }));
    this.row = this.rows[0] ?? null;
  }

  #prefetch() {
    const firsts = this.#waiting().filter((card, place, all) => card.item !== (all[place - 1] ?? this.row?.card)?.item);
    for (const card of firsts.slice(0, 4)) prefetchDocument(this.benchmark, card);
  }

  async #deal(size, had, options) {
    const skips = [...this.savedState.unsentSkips()].slice(0, MOST_LISTED);
    const unsent = this.outbox.waiting(this.benchmark);
    const undone = new Set(unsent.map((sent) => sent.undoes));
    const body = {
      size,
      sheets: true,
      between: this.between,
      tab: this.#tab,
      idle_seconds: Math.max(0, Date.now() - this.#activeAt) / 1000,
      holding: had.map((card) => card.case),
      known: Object.fromEntries(had.map((card) => [card.case, card.basis])),
      unsaved: unsent.filter(({ id, verdict }) => verdict && !undone.has(id)).map((sent) => sent.case).slice(-MOST_LISTED),
      skip: skips.filter(([, skipped]) => skipped).map(([id]) => id),
      unskip: skips.filter(([, skipped]) => !skipped).map(([id]) => id),
      unskip_all: this.#unskipAll,
    };
    const hand = await request(reviewUrl(this.benchmark, "deal"), body, options);
    const now = this.savedState.unsentSkips();
    for (const [id, skipped] of skips) if (now.get(id) === skipped) this.savedState.setSkip(id, null);
    if (body.unskip_all) this.#unskipAll = false;
    return hand;
  }

  #merge({ cases, cards, counts }, had, unsent) {
    const known = new Map([...had, ...cards].map((card) => [card.case, card]));
    const dealt = new Map(cases.filter((id) => known.has(id)).map((id) => [id, known.get(id)]));
    // For these cases the page's own state is newer than the response.
    const ours = new Set([...unsent, ...this.#unconfirmed].map((each) => each.case));
    this.#dealt = [...this.#waiting().filter((card) => ours.has(card.case) && !dealt.has(card.case)), ...dealt.values()];
    this.#done = new Set([...this.#done].filter((id) => ours.has(id)));
    for (const row of this.rows.filter(({ card, given, skipped }) => !given && !skipped && !ours.has(card.case))) {
      const now = dealt.get(row.card.case);
      if (!now) row.gone = "This case no longer needs your verdict.";
      else row.gone = now.basis !== row.card.basis && "Its question, source or reference has changed, and it will come back.";
    }
    this.counts = counts;
    this.#unconfirmed.forEach((change) => this.#recount(change));
  }

  #recount({ from, to }) {
    if (!this.counts) return;
    this.counts[COUNTED_AS[from]] -= 1;
    this.counts[COUNTED_AS[to]] += 1;
  }
}
