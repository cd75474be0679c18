// How far the reviewer has got, and what to say when no sheet is on screen.

import { request, reviewUrl } from "./api.js";
import { count, el, fill, message } from "./dom.js";

const TIMED = 30;
const FEWEST_TIMED = 3;
const RECOUNT_MS = 15000;
const ELSEWHERE = {
  reserved_by_others: "reserved by others",
  skipped_by_you: "skipped by you",
  awaiting_others: "waiting for a second opinion",
};

const elsewhere = (counts) =>
  Object.entries(ELSEWHERE).filter(([name]) => counts[name] > 0).map(([name, words]) => `${counts[name].toLocaleString("en")} ${words}`);

export class Progress {
  #bar = el("i");
  #text = el("span.counts");
  #times = [];
  // The open cases of the other benchmarks, by name.
  #others = null;
  #countedAt = -Infinity;
  node = el(".progress", {}, el(".meter", {}, this.#bar), this.#text);

  constructor(data, hand, outbox) {
    Object.assign(this, { data, hand, outbox });
  }

  time(ms) {
    this.#times = [...this.#times, ms].slice(-TIMED);
  }

  show() {
    const { counts } = this.hand;
    if (!counts) return;
    const [done, open] = [Math.max(0, counts.judged_by_you), Math.max(0, counts.for_you)];
    this.#bar.style.width = `${(100 * done) / (done + open || 1)}%`;
    const rest = [`${done.toLocaleString("en")} judged`, open && !counts.further && this.#timeLeft(open), ...elsewhere(counts)];
    fill(this.#text, el("b", {}, counts.further ? "Further checks" : `${open.toLocaleString("en")} open`), el("span.faint", {}, rest.filter(Boolean).map((part) => ` · ${part}`)));
  }

  empty() {
    const { hand, outbox } = this;
    const { counts, problem } = hand;
    if (hand.paused && counts?.for_you !== 0) {
      const resume = el("button.primary.default", { click: () => hand.resume() }, "Go on (Enter)");
      return message("Paused", "You were away for five minutes, so your cases went back to the queue.", resume);
    }
    const unsaved = outbox.entries.size;
    if (unsaved && outbox.problem) {
      return message(`${count(unsaved, "verdict")} not saved yet`, `${outbox.problem} They are kept in this browser, and this page keeps trying.`);
    }
    if (problem) return message("No cases could be fetched", `${problem} This page keeps trying.`);
    if (counts?.set_aside) return message("Your verdicts are set aside", "An owner has stopped counting them, so you are dealt no cases.");
    if (unsaved) return message("", "Saving…");
    if (counts && counts.for_you <= 0) this.#countOthers();
    return counts?.for_you <= 0 && this.#others ? this.#finished(counts) : message("", "Fetching cases…");
  }

  #finished(counts) {
    const { links } = this.data;
    const [left, others] = [elsewhere(counts), Object.entries(this.#others)];
    if (this.data.between && !left.length) {
      const next = el("a.button.primary", { href: links?.diff ?? `/review?${new URLSearchParams({ b: this.data.benchmark })}` }, links ? "See the diff" : "Go to the queue");
      return message("The differences are reviewed", "Every case on which the two could differ has a verdict.", next);
    }
    const said = left.length ? `Still unfinished: ${left.join(", ")}.` : `You have nothing left to judge in ${this.data.benchmark}.`;
    return message(
      others.length ? "Other benchmarks have work for you" : left.length ? "Nothing for you just now" : "The queue is empty",
      said + (links || others.length ? "" : " New cases appear here as runs are added."),
      counts.skipped_by_you > 0 && el("button.primary", { click: () => this.hand.bringBackSkipped() }, `Go through the ${count(counts.skipped_by_you, "skipped case")}`),
      others.map(([name, open]) => el("a.button.primary", { href: `/review?${new URLSearchParams({ b: name })}` }, `${name}: ${count(open, "case")}`)),
      links && counts.awaiting_ruling > 0 && el("a.button", { href: links.disputes }, "Rule on the disputes"),
      links && counts.awaiting_others > 0 && el("a.button", { href: links.second_opinion }, "Rule without a second opinion"),
      links && el(`a.button${left.length || others.length ? "" : ".primary"}`, { href: links.ranking }, "See the ranking"),
    );
  }

  async #countOthers() {
    if (performance.now() - this.#countedAt < RECOUNT_MS) return;
    this.#countedAt = performance.now();
    this.#others = await request(reviewUrl(this.data.benchmark, "elsewhere")).catch(() => this.#others ?? {});
    this.hand.onChange();
  }

  #timeLeft(open) {
    if (this.#times.length < FEWEST_TIMED) return null;
    // The median, so that a coffee break does not count.
    const minutes = (this.#times.toSorted((a, b) => a - b)[this.#times.length >> 1] * open) / 60000;
    if (minutes < 1) return "under a minute left";
    return minutes < 90 ? `about ${Math.round(minutes)} min left` : `about ${(minutes / 60).toFixed(1)} h left`;
  }
}
