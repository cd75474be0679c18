// One case's evidence, on the owners' pages.

import { CardView } from "./card.js";
import { el, fill } from "./dom.js";

export function mount(root, { data }) {
  const view = new CardView(data.benchmark);
  fill(root, el("div", { class: `stage embedded${data.card.document ? " tall" : ""}` }, view.node));
  view.show(data.card);
}
