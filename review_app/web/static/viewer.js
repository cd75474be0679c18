// An item's scan or PDF, with zoom, pan and pages.

import { reviewUrl } from "./api.js";
import { el, fill } from "./dom.js";

const ZOOM_STEP = 1.3;
const [LEAST_ZOOM, MOST_ZOOM] = [0.3, 8];
// A till receipt at full width would show only its heading.
const [TALLEST_AT_FULL_WIDTH, NARROWEST] = [1.42, 0.5];
const PAGES_KEPT = 16;
const RETRY_MS = 2000;
const images = new Map();
// Where the reviewer left each document, so that its next field opens at the same spot.
const views = new Map();

const leadingBox = ({ boxes }) => boxes.find((box) => box.mark === "answer") ?? boxes[0];
const firstPage = (card) => leadingBox(card.document)?.page ?? views.get(card.item)?.page ?? 0;

function pageImage(benchmark, card, page) {
  const src = reviewUrl(benchmark, `documents/${card.case}/${page}?basis=${card.basis}`);
  const known = images.get(src);
  if (!known || (known.complete && !known.naturalWidth)) {
    const image = el("img", { src, alt: `Page ${page + 1} of the document`, draggable: "false" });
    image.decode().catch(() => {});
    images.set(src, image);
    if (images.size > PAGES_KEPT) images.delete(images.keys().next().value);
  }
  return images.get(src);
}

export function prefetchDocument(benchmark, card) {
  if (card.document?.pages) pageImage(benchmark, card, firstPage(card));
}

// Each sheet has one viewer. It requests pages under the first row's case, so they load only once.
export class Viewer {
  constructor(benchmark, card) {
    Object.assign(this, { benchmark, card, first: card, zoom: 1, fitted: 100, top: 0, left: 0 }, views.get(card.item));
    this.paper = el(".paper");
    this.pane = el(".scroller.viewer", { tabindex: 0, pointerdown: (event) => this.#pan(event) }, this.paper);
    this.pane.addEventListener("scroll", () => this.#remember());
    this.pane.addEventListener("wheel", (event) => this.#pinch(event), { passive: false });
    this.pageLabel = el("span");
    const tool = (text, title, click) => el("button.tool", { title, "aria-label": title, click }, text);
    this.tools = [
      card.document.pages > 1 && [
        tool("‹", "Previous page (←)", () => this.turn(-1)),
        this.pageLabel,
        tool("›", "Next page (→)", () => this.turn(1)),
      ],
      tool("−", "Zoom out (−)", () => this.scale(1 / ZOOM_STEP)),
      tool("+", "Zoom in (+)", () => this.scale(ZOOM_STEP)),
      tool("Fit", "Fit (0)", () => this.scale(1 / this.zoom)),
    ].flat();
  }

  press(key) {
    const action = {
      "+": () => this.scale(ZOOM_STEP),
      "=": () => this.scale(ZOOM_STEP),
      "-": () => this.scale(1 / ZOOM_STEP),
      0: () => this.scale(1 / this.zoom),
      arrowleft: () => this.turn(-1),
      arrowright: () => this.turn(1),
    }[key];
    action?.();
    return Boolean(action);
  }

  show(card) {
    this.card = card;
    this.page = Math.min(leadingBox(card.document)?.page ?? this.page ?? 0, card.document.pages - 1);
    this.#draw();
  }

  #draw() {
    const { pages, boxes } = this.card.document;
    const image = pageImage(this.benchmark, this.first, this.page);
    const here = boxes.filter((box) => box.page === this.page);
    this.pageLabel.textContent = `${this.page + 1} / ${pages}`;
    clearTimeout(this.retry);
    if (image.parentNode === this.paper) this.paper.querySelectorAll(".box").forEach((box) => box.remove());
    else fill(this.paper, this.paper.querySelector(".problem"), image);
    this.paper.append(...here.map(highlight));
    image.onerror = () => {
      if (!image.isConnected) return;
      fill(this.paper, el("p.problem", {}, "This page could not be loaded. Trying again…"));
      this.retry = setTimeout(() => this.paper.isConnected && this.#draw(), RETRY_MS);
    };
    image.onload = () => {
      if (!image.isConnected) return;
      this.paper.querySelector(".problem")?.remove();
      const narrowness = (TALLEST_AT_FULL_WIDTH * image.naturalWidth) / image.naturalHeight;
      this.fitted = 100 * Math.min(1, Math.max(NARROWEST, narrowness));
      this.paper.style.width = `${this.zoom * this.fitted}%`;
      this.#scrollTo(leadingBox({ boxes: here }));
    };
    if (image.naturalWidth) image.onload();
  }

  turn(step) {
    const page = this.page + step;
    if (page < 0 || page >= this.card.document.pages) return;
    Object.assign(this, { page, top: 0, left: 0 });
    this.#draw();
  }

  // It zooms on the marked place, unless the reviewer has moved that out of view.
  scale(factor) {
    const { pane } = this;
    const before = this.zoom;
    const [x, y] = [pane.scrollLeft + pane.clientWidth / 2, pane.scrollTop + pane.clientHeight / 2];
    const marked = this.#boxInView();
    this.zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, before * factor));
    this.paper.style.width = `${this.zoom * this.fitted}%`;
    const grown = this.zoom / before;
    if (marked) this.#scrollTo(marked);
    else pane.scrollTo(x * grown - pane.clientWidth / 2, y * grown - pane.clientHeight / 2);
    this.#remember();
  }

  #boxInView() {
    const here = this.card.document.boxes.filter((box) => box.page === this.page);
    const box = leadingBox({ boxes: here });
    if (!box) return null;
    const [mark, pane] = [this.paper.querySelectorAll(".box")[here.indexOf(box)], this.pane].map((node) => node?.getBoundingClientRect());
    return mark && mark.right > pane.left && mark.left < pane.right && mark.bottom > pane.top && mark.top < pane.bottom ? box : null;
  }

  #scrollTo(box) {
    const { pane, paper } = this;
    if (!box) return pane.scrollTo(this.left, this.top);
    const left = (box.left + box.width / 2) * paper.offsetWidth - pane.clientWidth / 2;
    pane.scrollTo(left, box.top * paper.offsetHeight - pane.clientHeight / 2);
  }

  #pinch(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    this.scale(Math.exp(-event.deltaY / 300));
  }

  #pan(start) {
    if (start.pointerType !== "mouse" || start.target === this.pane) return;
    const { pane } = this;
    const [left, top] = [pane.scrollLeft + start.clientX, pane.scrollTop + start.clientY];
    pane.setPointerCapture(start.pointerId);
    pane.onpointermove = (event) => pane.scrollTo(left - event.clientX, top - event.clientY);
    pane.onlostpointercapture = () => (pane.onpointermove = null);
  }

  #remember() {
    const { zoom, page, pane } = this;
    views.set(this.card.item, { zoom, page, top: pane.scrollTop, left: pane.scrollLeft });
  }
}

function highlight(box) {
  const place = ["left", "top", "width", "height"].map((side) => `${side}:${box[side] * 100}%`);
  return el("i", { class: `box ${box.mark}`, style: place.join(";") });
}
