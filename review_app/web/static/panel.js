// HTML from the desk's own templates, in which every value is already escaped.

import { followLinks } from "./dom.js";

export function mount(root, component) {
  root.innerHTML = component.data.html;
  followLinks(root, component);
  // A browser lets a page open another only just after a click. Failing that, the link is there.
  if (navigator.userActivation?.isActive) root.querySelector("a[data-open]")?.click();
  root.querySelector("tr.chosen")?.scrollIntoView({ block: "nearest" });
}
