// The document's text in the page. Outside this module every offset counts code points, as on the server.
import { element } from "../dom.js";

const BLOCK_LENGTH = 1500;
// Scripts that put no spaces between words have nothing to snap to.
const WORD_CHARACTER =
  /^(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}])[\p{L}\p{N}\p{M}]/u;

export class Text {
  #container;
  #characters;
  #blocks = []; // { start, end, node }: runs of whole lines, so that measuring a span is quick in a long text

  constructor(container, text) {
    this.#container = container;
    this.#characters = Array.from(text);
    for (let start = 0; start < this.#characters.length; ) {
      const end = this.#characters.indexOf("\n", start + BLOCK_LENGTH) + 1 || this.#characters.length;
      const node = document.createTextNode(this.slice(start, end));
      container.append(element("div", {}, node));
      this.#blocks.push({ start, end, node });
      start = end;
    }
  }

  slice(start, end) {
    return this.#characters.slice(start, end).join("");
  }

  /** The boxes that a stretch of text takes up in the window: one for each line, or for each direction in a line. */
  boxes(start, end) {
    return this.#blocks
      .filter((block) => block.start < end && start < block.end)
      .flatMap((block) => {
        const range = new Range();
        range.setStart(block.node, this.#units(block, Math.max(start, block.start)));
        range.setEnd(block.node, this.#units(block, Math.min(end, block.end)));
        return [...range.getClientRects()].filter((box) => box.width > 0);
      });
  }

  /** [start, end] of what is in the window or within a screen of it. */
  nearby() {
    const near = this.#blocks.filter(({ node }) => {
      const { top, bottom } = node.parentNode.getBoundingClientRect();
      return bottom > -innerHeight && top < 2 * innerHeight;
    });
    return [near[0]?.start ?? 0, near.at(-1)?.end ?? 0];
  }

  /** [start, end] of the selection without the space around it, or null. */
  selected({ wholeWords }) {
    const selection = getSelection();
    if (selection.isCollapsed || !selection.containsNode(this.#container, true)) return null;
    const range = selection.getRangeAt(0);
    let start = this.#offset(range.startContainer, range.startOffset);
    let end = this.#offset(range.endContainer, range.endOffset);
    while (start < end && /\s/.test(this.#characters[start])) start++;
    while (start < end && /\s/.test(this.#characters[end - 1])) end--;
    if (start === end) return null;
    while (wholeWords && this.#splitsWord(start)) start--;
    while (wholeWords && this.#splitsWord(end)) end++;
    return [start, end];
  }

  #splitsWord(offset) {
    return [offset - 1, offset].every((at) => WORD_CHARACTER.test(this.#characters[at] ?? ""));
  }

  #units(block, offset) {
    const hasOnlySingleUnits = block.node.length === block.end - block.start;
    return hasOnlySingleUnits ? offset - block.start : this.slice(block.start, offset).length;
  }

  #offset(node, units) {
    const block = this.#blocks.find((each) => each.node === node);
    if (block) return block.start + Array.from(node.data.slice(0, units)).length;
    // A triple click, or a drag past the edge, ends between elements.
    const point = new Range();
    point.setStart(node, units);
    return this.#blocks.find((each) => point.comparePoint(each.node, 0) >= 0)?.start ?? this.#characters.length;
  }
}
