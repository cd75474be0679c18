// The header's links. Their data changes with the page, and so they are drawn anew.

import { followLinks } from "./dom.js";

export function mount(root, component) {
  root.innerHTML = component.data.html;
  followLinks(root, component);
}
