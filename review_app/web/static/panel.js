// HTML from the desk's own templates, in which every value is already escaped.

import { followLinks } from "./dom.js";

export function mount(root, component) {
  root.innerHTML = component.data.html;
  followLinks(root, component);
  root.querySelector("tr.chosen")?.scrollIntoView({ block: "nearest" });
}
