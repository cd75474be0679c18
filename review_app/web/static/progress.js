// How far the reviewer has got, and what to say when nothing is left for them.

import { count, el, fill } from "./dom.js";

const TIMED = 30;
const FEWEST_TIMED = 3;
const ELSEWHERE = {
  reserved_by_others: "reserved by others",
  skipped_by_you: "skipped by you",
  awaiting_others: "waiting for a second opinion",
  awaiting_ruling: "waiting for a ruling",
};

const elsewhere = (counts) =>
  Object.entries(ELSEWHERE).filter(([name]) => counts[name] > 0).map(([name, words]) => `${counts[name].toLocaleString("en")} ${words}`);

export class Progress {
  #bar = el("i");
  #text = el("span.counts");
  #times = [];
  node = el(".progress", {}, el(".meter", {}, this.#bar), this.#text);

  time(ms) {
    this.#times = [...this.#times, ms].slice(-TIMED);
  }

  show(counts) {
    if (!counts) return;
    const [done, open] = [Math.max(0, counts.judged_by_you), Math.max(0, counts.for_you)];
    this.#bar.style.width = `${(100 * done) / (done + open || 1)}%`;
    const rest = [`${done.toLocaleString("en")} judged`, open && this.#timeLeft(open), ...elsewhere(counts)];
    fill(this.#text, el("b", {}, `${open.toLocaleString("en")} open`), el("span.faint", {}, rest.filter(Boolean).map((part) => ` · ${part}`)));
  }

  #timeLeft(open) {
    if (this.#times.length < FEWEST_TIMED) return null;
    // The median, so that a coffee break does not count.
    const minutes = (this.#times.toSorted((a, b) => a - b)[this.#times.length >> 1] * open) / 60000;
    if (minutes < 1) return "under a minute left";
    return minutes < 90 ? `about ${Math.round(minutes)} min left` : `about ${(minutes / 60).toFixed(1)} h left`;
  }
}

export function emptyQueue(hand, links) {
  const { counts, problem } = hand;
  if (problem) return message("No cases could be fetched", `${problem} This page keeps trying.`);
  if (counts?.set_aside) return message("Your verdicts are set aside", "An owner has stopped counting them, so you are dealt no cases.");
  if (!counts || counts.for_you > 0) return message("", "Fetching cases…");
  const left = elsewhere(counts);
  const next = links ? "" : " New cases appear here as runs are added.";
  return message(
    left.length ? "Nothing for you just now" : "The queue is empty",
    (left.length ? `Still unfinished: ${left.join(", ")}.` : "No case waits for a verdict.") + next,
    counts.skipped_by_you > 0 && el("button.primary", { click: () => hand.bringBackSkipped() }, `Go through the ${count(counts.skipped_by_you, "skipped case")}`),
    links && counts.awaiting_ruling > 0 && el("a.button", { href: links.disputes }, "Rule on the disputes"),
    links && el(`a.button${left.length ? "" : ".primary"}`, { href: links.ranking }, "See the ranking"),
  );
}

const message = (title, text, ...actions) =>
  el(".empty", {}, el("h2", {}, title), el("p.faint.literal", {}, text), el(".actions", {}, actions));
