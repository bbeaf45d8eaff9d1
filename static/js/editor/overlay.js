// Draws the marks near the window: highlights under the text, and tags over it.
import { element } from "../dom.js";
import { isSuggestion, keyOf } from "./sheet.js";

const TAG_HEIGHT = 16;

export const percent = (share) => `${Math.min(99, Math.round(100 * share))}%`;

function put(node, sizes) {
  for (const [side, pixels] of Object.entries(sizes)) node.style[side] = `${pixels}px`;
  return node;
}

export class Overlay {
  #page = document.getElementById("page");
  #popover = document.getElementById("popover");
  #text;
  #labels;
  #drawn = []; // { mark, boxes, tag }, with boxes relative to the page

  constructor(text, labels) {
    this.#text = text;
    this.#labels = labels;
  }

  draw(marks, activePlaces) {
    const [from, to] = this.#text.nearby();
    const active = new Set(activePlaces.map(keyOf));
    const oldTags = new Map(this.#drawn.map(({ mark, tag }) => [keyOf(mark.place), tag]));
    this.#drawn = marks
      .filter(({ place }) => place[0] < to && from < place[1])
      .map((mark) => ({ mark, boxes: this.#boxes(mark.place) }))
      .filter(({ boxes }) => boxes.length)
      .map((drawn) => ({ ...drawn, tag: this.#tag(drawn.mark, oldTags) }));
    for (const tag of oldTags.values()) tag.remove();

    const highlights = this.#drawn.flatMap(({ mark, boxes }) => {
      const className = `highlight ${this.#classes(mark)} ${active.has(keyOf(mark.place)) ? "active" : ""}`;
      return boxes.map((box) => put(element("div", { className }), box));
    });
    document.getElementById("highlights").replaceChildren(...highlights);
    // Tags that stay are not replaced, as one may have the focus or be in the middle of a click.
    document.getElementById("tags").append(...this.#drawn.map(({ tag }) => tag).filter((tag) => !tag.isConnected));
    this.#placeTags();
  }

  /** The mark whose tag is under the pointer, or else the shortest whose text is. */
  markAt({ target, clientX, clientY }) {
    const origin = this.#page.getBoundingClientRect();
    const [x, y] = [clientX - origin.left, clientY - origin.top];
    const holds = ({ left, top, width, height }) => x >= left && x <= left + width && y >= top && y <= top + height;
    const tagged = this.#drawn.find(({ tag }) => tag.contains(target));
    return (tagged ?? this.#drawn.findLast(({ boxes }) => boxes.some(holds)))?.mark;
  }

  showPopover(place, children) {
    const box = place && children.length && this.#boxes(place).at(-1);
    this.#popover.hidden = !box;
    if (!box) return;
    const content = children.map((child) => child.outerHTML).join() + keyOf(place);
    if (this.#popover.dataset.content !== content) this.#popover.replaceChildren(...children);
    this.#popover.dataset.content = content;
    const left = Math.min(box.left, this.#page.clientWidth - this.#popover.offsetWidth - 8);
    put(this.#popover, { left: Math.max(left, 8), top: box.top + box.height + 6 });
  }

  reveal([start, end]) {
    const [box] = this.#text.boxes(start, end);
    if (box && (box.top < 150 || box.bottom > innerHeight - 120)) scrollBy(0, box.top - innerHeight / 2);
  }

  #boxes([start, end]) {
    const origin = this.#page.getBoundingClientRect();
    return this.#text.boxes(start, end).map((box) => ({
      left: box.left - origin.left - 2,
      top: box.top - origin.top - 2,
      width: box.width + 4,
      height: box.height + 4,
    }));
  }

  #classes(mark) {
    return `${this.#labels.get(mark.place[2])?.colour ?? "slate"} ${isSuggestion(mark) ? "suggested" : ""}`;
  }

  #tag(mark, oldTags) {
    const key = keyOf(mark.place);
    const tag = oldTags.get(key) ?? element("button");
    oldTags.delete(key);
    const name = this.#labels.get(mark.place[2])?.name ?? "New label";
    const textContent = isSuggestion(mark) ? `${name} ${percent(mark.probability)}` : name;
    const ariaLabel = `${this.#text.slice(mark.place[0], mark.place[1])}: ${isSuggestion(mark) ? "suggested " : ""}${textContent}`;
    if (tag.textContent !== textContent) tag.textContent = textContent;
    return Object.assign(tag, { className: `tag ${this.#classes(mark)}`, ariaLabel });
  }

  /** Each sits above its span's start, or as little to the right as keeps it clear of its neighbour. */
  #placeTags() {
    const spots = this.#drawn.map(({ tag, boxes: [box] }) => ({ tag, ...box, width: tag.offsetWidth }));
    spots.sort((one, other) => Math.round((one.top - other.top) / 20) || one.left - other.left);
    let last = { top: -Infinity };
    for (const spot of spots) {
      if (Math.abs(spot.top - last.top) < 10) spot.left = Math.max(spot.left, last.left + last.width + 3);
      put(spot.tag, { left: spot.left, top: spot.top - TAG_HEIGHT });
      last = spot;
    }
  }
}
