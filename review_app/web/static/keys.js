// The keyboard, and the row of buttons that mirrors it.

import { el } from "./dom.js";

export const VERDICT_KEYS = { 1: "correct", 2: "wrong", 3: "hallucination", 4: "bad-key", 5: "unsure" };

const USUAL = { correct: "Correct", wrong: "Wrong", hallucination: "Hallucination", "bad-key": "Bad key", unsure: "Unsure" };
export const LABELS = {
  answer: USUAL,
  figure: { correct: "Supported", wrong: "Misused", hallucination: "Invented", "bad-key": "Bad source", unsure: "Unsure" },
  reading: { correct: "Could go out", wrong: "Could not", "bad-key": "Bad source", unsure: "Unsure" },
};
const MEANINGS = {
  hallucination: "Wrong, and invented",
  "bad-key": "The reference or source is at fault: an owner will look",
  unsure: "An owner will rule",
};

export function keyOf(event) {
  // By position where the layout gives no Latin letter or needs Shift for a digit, as Korean and French do.
  const [, digit] = /^(?:Digit|Numpad)([0-5])$/.exec(event.code) ?? [];
  if (digit && !event.key.startsWith("Arrow")) return digit;
  const foreign = event.key === "Process" || /^[^\x00-\x7f]$/.test(event.key);
  return (foreign && event.code.startsWith("Key") ? event.code.slice(3) : event.key).toLowerCase();
}

export function isTyping(event) {
  const [target] = event.composedPath();
  return target.isContentEditable || ["INPUT", "TEXTAREA", "SELECT"].includes(target.tagName);
}

export function keyButton(key, name, label, act) {
  // Never focused, so that Space and Enter cannot repeat it unawares.
  const attributes = { click: act, mousedown: (event) => event.preventDefault(), tabindex: -1, title: MEANINGS[name] };
  return el(`button.key.${name}`, attributes, el("kbd", {}, key), el("span", {}, label));
}
