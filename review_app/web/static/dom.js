// Building elements. Every string becomes a text node, so nothing from a model is ever parsed.

export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name || "div");
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(key, value);
    else if (value !== false && value != null) node.setAttribute(key, value);
  }
  fill(node, ...children);
  return node;
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(3).filter(Boolean));
}

export const plain = (parts) => parts.map(([text]) => text).join("");

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const chip = (tone, text) => el("span", { class: `chip ${tone}` }, text);

export const message = (title, text, ...actions) =>
  el(".empty", {}, title && el("h2", {}, title), el("p.faint.literal", {}, text), el(".actions", {}, actions));

// Returns the name by which messages and lists refer to a case.
export const nameOf = ({ item, field }) => (field && field !== "answer" ? `${item} · ${field.replace(/^figure@.*/, "figure")}` : item);

export function scrollToMark(pane, ...selectors) {
  const mark = selectors.map((selector) => pane.querySelector(selector)).find(Boolean);
  if (!mark) return false;
  const [inner, outer] = [mark.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner.bottom > outer.bottom - 24) pane.scrollTop += inner.top - outer.top - outer.height / 3;
  return true;
}

// Makes links within the app go through Streamlit, so that the page is not loaded again.
export function followLinks(root, component) {
  root.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']:not([download], [target])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    component.setTriggerValue("go", link.getAttribute("href"));
  });
}
