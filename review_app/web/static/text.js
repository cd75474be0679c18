// A text on screen: the server's [text, mark] pieces, with its formulas typeset.

import { el, plain } from "./dom.js";

const MATHML = "http://www.w3.org/1998/Math/MathML";
const finders = new WeakMap();

// `formulas` has the MathML of each raw text. Without it the text stays raw.
export function renderText(parts, formulas, showWhole) {
  const text = plain(parts);
  let end = 0;
  const spans = parts.map(([piece, mark]) => ({ start: end, end: (end += piece.length), mark }));
  const within = (from, to) =>
    spans.filter((span) => span.start < to && from < span.end).map(({ start, end, mark }) => [text.slice(Math.max(start, from), Math.min(end, to)), mark]);
  const piece = ([piece, mark]) => (mark === "gap" ? el("button.gap", { click: showWhole }, `Show ${piece}`) : mark ? el("mark", { class: mark }, piece) : piece);

  const nodes = [];
  let at = 0;
  for (const { 0: raw, index } of formulasIn(text, formulas)) {
    const block = formulas[raw][1].display;
    nodes.push(...within(at, block ? text.slice(0, index).trimEnd().length : index).map(piece));
    at = index + raw.length;
    const math = built(formulas[raw]);
    const mark = markOf(within(index, at), raw);
    nodes.push(mark ? el("mark", { class: `${mark} formula${block ? " block" : ""}` }, math) : math);
    // A block brings its own line breaks.
    if (block) at = text.length - text.slice(at).trimStart().length;
  }
  return [...nodes, ...within(at, text.length).map(piece)];
}

function formulasIn(text, formulas) {
  const raws = Object.keys(formulas ?? {});
  if (!raws.length) return [];
  if (!finders.has(formulas)) {
    const patterns = raws.sort((a, b) => b.length - a.length).map((raw) => raw.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    finders.set(formulas, new RegExp(patterns.join("|"), "g"));
  }
  return text.matchAll(finders.get(formulas));
}

// A formula is marked whole, so a reference that is only a corner of it would mislead.
function markOf(parts, raw) {
  const bare = raw.replace(/\\boxed|\\[()[\]]|[${}\s]/g, "");
  return parts.find(([, mark]) => mark === "answer")?.[1] ?? parts.find(([text, mark]) => mark === "key" && text.length >= bare.length)?.[1];
}

function built([name, attributes, content]) {
  const node = document.createElementNS(MATHML, name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...(typeof content === "string" ? [content] : content.map(built)));
  return node;
}

// Returns the nodes of a reply's Markdown. The server sends only plain elements, and each text stays a text node.
export function renderMarkdown(nodes) {
  return nodes.map(([first, second, content]) => (content ? el(first, second, renderMarkdown(content)) : second ? el("mark", { class: second }, first) : first));
}

// Returns the turns of a conversation. What a person does not usually see is folded.
export function renderTurns(turns) {
  const folded = (title, text) => el("details.turn", {}, el("summary.label", {}, title), el(".literal", {}, text));
  return turns.flatMap(({ role, content, tool_calls: calls = [] }) => [
    content && (["system", "tool"].includes(role) ? folded(role === "tool" ? "Tool result" : "System", content) : el(`.turn.${role}`, {}, el(".label", {}, role), content)),
    calls.map((call) => folded(`Tool call: ${call.name}`, call.arguments)),
  ]);
}
