// Draws the marks near the window: highlights under the text, and tags, arcs and handles over it.
import { byId, element, percent } from "../dom.js";
import { drawArcs, LANE } from "./arcs.js";
import { isSuggestion, keyOf, linkKey, overlap, piecesOf, placesOf } from "./sheet.js";

const TAG_ROW = 16;
const TEXT_HEIGHT = 32; // with the highlight around it
const MOST_LEADING = 200;

function put(node, sizes) {
  for (const [side, pixels] of Object.entries(sizes)) node.style[side] = `${pixels}px`;
  return node;
}

export class Overlay {
  #page = byId("page");
  #editor;
  #leading;
  #drawn = []; // { mark, key, boxes, tag } for each piece, with boxes relative to the page
  #drawnPart;

  constructor(editor) {
    this.#editor = editor;
    byId("text").style.removeProperty("--leading");
    this.#leading = parseFloat(getComputedStyle(byId("text")).lineHeight);
    byId("tags").replaceChildren();
  }

  get isOutOfDate() {
    return keyOf(this.#editor.text.nearby()) !== this.#drawnPart;
  }

  /** The lines move apart for arcs only when a document opens, or when the person has just drawn one. */
  draw({ litRelation, draft, makeRoom } = {}) {
    const { text, sheet, active, linking, growing, pointedAt, cursor } = this.#editor;
    const near = text.nearby();
    this.#drawnPart = keyOf(near);
    const relations = sheet.view.relations.filter((relation) =>
      placesOf(relation).some((place) => overlap(place, near)),
    );
    const linked = new Set(relations.flatMap(placesOf).map(keyOf));
    const marks = sheet.view.marks.filter(({ place }) => overlap(place, near) || linked.has(keyOf(place)));
    const lit = [active, linking?.from, growing].filter(Boolean).map(({ place }) => place);

    this.#measure(marks);
    this.#drawHighlights(new Set([...lit, ...(litRelation ? placesOf(litRelation) : [])].map(keyOf)), draft ?? cursor);
    const anchors = this.#placeTags();
    const focus = (pointedAt ?? active)?.place;
    const isLit = (relation) =>
      litRelation
        ? linkKey(relation) === linkKey(litRelation)
        : focus && placesOf(relation).map(keyOf).includes(keyOf(focus));
    const space = { width: this.#page.clientWidth, height: this.#leading - TEXT_HEIGHT };
    const lanes = drawArcs(relations, anchors, space, this.#editor.schema.types, isLit);
    const wanted = Math.min(TEXT_HEIGHT + lanes + LANE / 2, MOST_LEADING);
    if (makeRoom && wanted > this.#leading) {
      this.#setLeading(wanted);
      this.draw();
    }
  }

  /** The mark whose tag is at this point, or else the innermost whose text is. */
  markAt({ clientX, clientY }) {
    const [x, y] = this.pointOf({ clientX, clientY });
    const holds = ({ left, top, width, height }) => x >= left && x <= left + width && y >= top && y <= top + height;
    return (this.#drawn.find(({ spot }) => holds(spot)) ?? this.#drawn.findLast(({ boxes }) => boxes.some(holds)))
      ?.mark;
  }

  forgetWidths() {
    for (const { tag } of this.#drawn) tag.measured = null;
  }

  markOfTag(tag) {
    return this.#drawn.find((drawn) => drawn.tag === tag)?.mark;
  }

  pointOf({ clientX, clientY }) {
    const origin = this.#page.getBoundingClientRect();
    return [clientX - origin.left, clientY - origin.top];
  }

  drawHandles(mark) {
    const { text } = this.#editor;
    const handles = (mark ? ["start", "end"] : []).flatMap((side, isEnd) => {
      const offset = mark.place[isEnd] - isEnd;
      const [box] = this.#boxes((isEnd ? text.wordBefore(offset + 1, false) : text.wordAfter(offset, false)) ?? [0, 0]);
      if (!box) return [];
      const left = Boolean(isEnd) !== text.isRightToLeft(offset) ? box.left + box.width + 2 : box.left - 2;
      return put(element("div", { className: `handle ${side}` }), { left, top: box.top, height: box.height });
    });
    byId("handles").replaceChildren(...handles);
  }

  /** Each is [start, end, class]. */
  drawUnderlines(lines) {
    const boxes = lines.flatMap((line) => this.#boxes(line).map((box) => [box, `underline ${line[2]}`]));
    byId("underlines").replaceChildren(...boxes.map(([box, className]) => put(element("div", { className }), box)));
  }

  /** Above the mark's tag there is neither text nor another tag to cover. */
  placePopover(popover, mark, { isBelow }) {
    const { spot, boxes } = this.#drawn.find((drawn) => drawn.mark === mark) ?? {};
    popover.hidden = !spot;
    if (!spot) return;
    const left = Math.max(Math.min(spot.left, this.#page.clientWidth - popover.offsetWidth - 8), 8);
    put(popover, { left, top: isBelow ? boxes[0].top + boxes[0].height + 3 : spot.top - popover.offsetHeight });
  }

  reveal([start, end]) {
    const [box] = this.#editor.text.boxes(start, Math.min(end, start + 100));
    if (box && (box.top < 150 || box.bottom > innerHeight - 120)) scrollBy(0, box.top - innerHeight / 2);
  }

  #setLeading(pixels) {
    this.#leading = Math.ceil(pixels);
    byId("text").style.setProperty("--leading", `${this.#leading}px`);
  }

  #boxes([start, end]) {
    const origin = this.#page.getBoundingClientRect();
    return this.#editor.text.boxes(start, end).map((box) => ({
      left: box.left - origin.left - 2,
      top: box.top - origin.top - 2,
      width: box.width + 4,
      height: box.height + 4,
    }));
  }

  /** All the reading of the page's layout comes before any writing to it. */
  #measure(marks) {
    const oldTags = new Map(this.#drawn.map(({ key, tag }) => [key, tag]));
    const pieces = marks.flatMap((mark) =>
      piecesOf(mark).map((piece, number) => ({
        mark,
        piece,
        number,
        key: `${mark.place}:${number}`,
        boxes: this.#boxes(piece),
      })),
    );
    this.#drawn = pieces.filter(({ boxes }) => boxes.length);
    // Tags that stay are not replaced, as one may be in the middle of a click.
    for (const drawn of this.#drawn) {
      drawn.tag = this.#dress(oldTags.get(drawn.key) ?? element("button", { tabIndex: -1 }), drawn);
      oldTags.delete(drawn.key);
    }
    for (const tag of oldTags.values()) tag.remove();
    byId("tags").append(...this.#drawn.map(({ tag }) => tag).filter((tag) => !tag.isConnected));
  }

  #classes(mark) {
    return `${this.#editor.schema.labels.get(mark.place[2])?.colour ?? "slate"} ${isSuggestion(mark) ? "suggested" : ""}`;
  }

  #dress(tag, { mark, piece, number }) {
    const count = piecesOf(mark).length;
    const words = [
      this.#editor.schema.labels.get(mark.place[2])?.name ?? "New label",
      count > 1 && `${number + 1}/${count}`,
      isSuggestion(mark) && percent(mark.probability),
      (mark.note || Object.keys(mark.attributes ?? {}).length) && "✎",
    ];
    const caption = words.filter(Boolean).join(" ");
    const className = `tag ${this.#classes(mark)}`;
    if (tag.textContent === caption && tag.className === className) return tag;
    const quoted = this.#editor.text.slice(piece[0], Math.min(piece[1], piece[0] + 80));
    const ariaLabel = `${quoted}: ${isSuggestion(mark) ? "suggested " : ""}${caption}`;
    return Object.assign(tag, { textContent: caption, className, ariaLabel, measured: null });
  }

  /** Where spans overlap, the longer reaches lower, so that each underline shows how far its span runs. */
  #drawHighlights(lit, cursor) {
    const length = ({ piece }) => piece[1] - piece[0];
    const shortestFirst = this.#drawn.toSorted((one, other) => length(one) - length(other));
    for (const [position, drawn] of shortestFirst.entries()) {
      const under = shortestFirst.slice(0, position).filter(({ piece }) => overlap(piece, drawn.piece));
      drawn.depth = Math.min(Math.max(-1, ...under.map(({ depth }) => depth)) + 1, 3);
      for (const inner of under) inner.isInner = true;
    }
    const cursors = cursor ? this.#boxes(cursor).map((box) => put(element("div", { className: "cursor" }), box)) : [];
    const highlights = shortestFirst.reverse().flatMap(({ mark, boxes, depth, isInner }) => {
      const className = `highlight ${this.#classes(mark)} ${isInner ? "inner" : ""} ${lit.has(keyOf(mark.place)) ? "active" : ""}`;
      return boxes.map((box) => put(element("div", { className }), { ...box, height: box.height + 4 * depth }));
    });
    byId("highlights").replaceChildren(...highlights, ...cursors);
  }

  /** A tag sits over its span's start: in a second row if the first is taken, and failing that a little along. */
  #placeTags() {
    for (const { tag } of this.#drawn) tag.measured ??= tag.offsetWidth;
    const lines = [];
    const anchors = new Map();
    for (const drawn of this.#drawn.toSorted(
      (one, other) => one.boxes[0].left - other.boxes[0].left || one.depth - other.depth,
    )) {
      const [box] = drawn.boxes;
      const line =
        lines.find(({ top }) => Math.abs(top - box.top) < 20) ??
        lines[lines.push({ top: box.top, reach: [0, 0], rows: 1 }) - 1];
      const row = line.reach[0] <= box.left + 6 || line.reach[0] <= line.reach[1] ? 0 : 1;
      const left = Math.max(box.left, line.reach[row]);
      drawn.spot = { left, top: line.top - TAG_ROW * (row + 1), width: drawn.tag.measured, height: TAG_ROW };
      put(drawn.tag, { left, top: drawn.spot.top });
      line.reach[row] = left + drawn.spot.width + 2;
      line.rows = Math.max(line.rows, row + 1);
      if (drawn.number === 0) anchors.set(keyOf(drawn.mark.place), { ...drawn.spot, line });
    }
    for (const line of lines) line.tagHeight = TAG_ROW * line.rows;
    return anchors;
  }
}
