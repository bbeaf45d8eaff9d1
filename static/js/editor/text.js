// The document's text in the page. Outside this module every offset counts code points, as on the server.
import { plainBlocks, structuredBlocks } from "./layout.js";

const STEP = 250;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;
const graphemes = new Intl.Segmenter();
// Scripts that put no spaces between words have nothing to snap to.
const WORD_CHARACTER =
  /^(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}])[\p{L}\p{N}\p{M}]/u;

/** The browser gives a box of its own to a space at a line's end, and to each run of one direction. */
function joinTouching(boxes, box) {
  const last = boxes.at(-1);
  if (!last || Math.abs(last.top - box.top) > 10 || box.left > last.right + 1 || last.left > box.right + 1) {
    boxes.push(box);
  } else {
    const left = Math.min(last.left, box.left);
    boxes[boxes.length - 1] = new DOMRect(left, last.top, Math.max(last.right, box.right) - left, last.height);
  }
  return boxes;
}

export class Text {
  #container;
  #characters;
  #blocks = []; // { start, end, node } for each text node

  constructor(container, text, styles) {
    this.#container = container;
    this.#characters = Array.from(text);
    const piece = (start, end) => {
      const node = document.createTextNode(this.slice(start, end));
      this.#blocks.push({ start, end, node });
      return node;
    };
    const blocks = (styles ? structuredBlocks : plainBlocks)(this.#characters, piece, styles);
    container.classList.toggle("structured", Boolean(styles));
    container.replaceChildren(...blocks);
  }

  get length() {
    return this.#characters.length;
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
      })
      .reduce(joinTouching, []);
  }

  /** [start, end] of what is in the window or near it. */
  nearby() {
    const isBelow = (top) => (offset) => (this.boxes(offset, offset + 40)[0]?.top ?? -Infinity) >= top;
    // In steps, so that a little scrolling gives the same answer.
    const [first, last] = [-innerHeight / 2, 1.5 * innerHeight].map((top) => this.#firstStep(isBelow(top)));
    return [Math.max(first - STEP, 0), Math.min(last, this.length)];
  }

  firstInView() {
    let word = this.wordAfter(this.nearby()[0]);
    while (word && !(this.boxes(...word)[0]?.top > 120)) word = this.wordAfter(word[1]);
    return word;
  }

  #firstStep(holds) {
    let [low, high] = [0, Math.ceil(this.length / STEP)];
    while (low < high) {
      const middle = (low + high) >> 1;
      const word = this.wordAfter(middle * STEP);
      if (!word || holds(word[0])) high = middle;
      else low = middle + 1;
    }
    return low * STEP;
  }

  /** [start, end] of the browser's selection, or null. */
  selected({ wholeWords }) {
    const selection = getSelection();
    if (selection.isCollapsed || !selection.containsNode(this.#container, true)) return null;
    const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
    return this.tidied([this.#offset(startContainer, startOffset), this.#offset(endContainer, endOffset)], wholeWords);
  }

  /** Without the space around it, and grown to whole words. Null if nothing is left. */
  tidied([start, end], wholeWords) {
    while (start < end && this.#isSpace(start)) start++;
    while (start < end && this.#isSpace(end - 1)) end--;
    if (start >= end) return null;
    while (wholeWords && this.#splitsWord(start)) start--;
    while (wholeWords && this.#splitsWord(end)) end++;
    return [start, end];
  }

  /** [start, end] of the next word or symbol from an offset, or with `wholeWords` false of one visible character. */
  wordAfter(offset, wholeWords = true) {
    let start = offset;
    while (this.#isSpace(start)) start++;
    const [first] = graphemes.segment(this.slice(start, start + 32));
    return first ? this.tidied([start, start + Array.from(first.segment).length], wholeWords) : null;
  }

  wordBefore(offset, wholeWords = true) {
    let end = offset;
    while (this.#isSpace(end - 1)) end--;
    const last = [...graphemes.segment(this.slice(Math.max(end - 32, 0), end))].at(-1);
    return last ? this.tidied([end - Array.from(last.segment).length, end], wholeWords) : null;
  }

  /** The word that is a line above (-1) or below (1) an offset. */
  wordOnNextLine(offset, direction) {
    const [from] = this.boxes(offset, offset + 1);
    const step = ([start, end]) => (direction > 0 ? this.wordAfter(end) : this.wordBefore(start));
    let [best, line] = [null, null];
    for (let word = step([offset, offset + 1]); from && word; word = step(word)) {
      const [box] = this.boxes(...word);
      if (!box || Math.abs(box.top - from.top) < 20) continue;
      line ??= box.top;
      if (Math.abs(box.top - line) >= 20) break;
      const distance = Math.abs(box.left - from.left);
      if (!best || distance < best.distance) best = { word, distance };
    }
    return best?.word;
  }

  offsetAt(x, y) {
    const { offsetNode, offset } = document.caretPositionFromPoint(x, y) ?? {};
    return this.#container.contains(offsetNode ?? null) ? this.#offset(offsetNode, offset) : null;
  }

  isRightToLeft(offset) {
    return RIGHT_TO_LEFT.test(this.#characters[offset]);
  }

  #isSpace(offset) {
    return /\s/.test(this.#characters[offset] ?? "");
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
