// Shows one case's evidence without the verdict buttons, on the References page.

import { el, fill } from "./dom.js";
import { SheetView } from "./sheet.js";

export function mount(root, { data }) {
  const view = new SheetView(data.benchmark);
  const row = { card: data.card };
  fill(root, el(".stage.embedded", {}, view.node));
  view.show([row], row);
}
