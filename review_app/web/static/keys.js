// The keyboard, and the row of buttons that mirrors it.

import { el } from "./dom.js";

export const VERDICT_KEYS = { 1: "correct", 2: "wrong", 3: "hallucination", 4: "bad-key", 5: "unsure" };

const USUAL = { correct: "Correct", wrong: "Wrong", hallucination: "Hallucination", "bad-key": "Bad reference", unsure: "Unsure" };
export const LABELS = {
  answer: USUAL,
  criterion: { correct: "Met", wrong: "Not met", met: "Met", "not-met": "Not met", "bad-key": "Bad criterion", unsure: "Unsure" },
  figure: { correct: "Supported", wrong: "Misused", hallucination: "Hallucination", "bad-key": "Bad source", unsure: "Unsure" },
  reading: { correct: "Could go out", wrong: "Could not", "bad-key": "Bad source", unsure: "Unsure" },
};
// The first two keys say of a criterion whether it is met, whatever its weight.
export const verdictOn = ({ asks }, verdict) => (asks === "criterion" && { correct: "met", wrong: "not-met" }[verdict]) || verdict;
const MEANINGS = {
  hallucination: "Wrong, and nowhere in the source",
  "bad-key": "The reference or source is at fault: an owner will look",
  unsure: "An owner will rule",
};

// The character that was typed, so that a key which means something else on this layout is no verdict.
// Only the digits and letters of another script, as Persian and Russian layouts give, go by position.
export function keyOf({ key = "", code = "" }) {
  if (/^\p{Nd}$/u.test(key) && !/[0-9]/.test(key)) return /\d$/.exec(code)?.[0] ?? key;
  const foreign = key === "Process" || (/^\p{L}$/u.test(key) && !/\p{Script=Latin}/u.test(key));
  return (foreign && code.startsWith("Key") ? code.slice(3) : key).toLowerCase();
}

export const takesText = (node) => Boolean(node?.isContentEditable) || ["INPUT", "TEXTAREA", "SELECT"].includes(node?.tagName);

export function keyButton(key, name, label, act) {
  // Never focused, so that Space and Enter cannot repeat it unawares.
  const attributes = { click: act, mousedown: (event) => event.preventDefault(), tabindex: -1, title: MEANINGS[name] };
  return el(`button.key.${name}`, attributes, el("kbd", {}, key), el("span", {}, label));
}
