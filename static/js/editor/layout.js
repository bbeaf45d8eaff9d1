// Cuts a text into the pieces that the page shows. Only text nodes hold its characters, whatever markup it came from.
import { element } from "../dom.js";

const BLOCK_LENGTH = 1500;

/** Runs of whole lines, so that measuring a span is quick in a long text. `piece` makes the node for a stretch. */
export function plainBlocks(characters, piece) {
  const blocks = [];
  for (let start = 0; start < characters.length; ) {
    const end = characters.indexOf("\n", start + BLOCK_LENGTH) + 1 || characters.length;
    blocks.push(element("div", {}, piece(start, end)));
    start = end;
  }
  return blocks;
}

/** A web page's lines and cells. `styles` are [start, end, class] for its headings, links and so on. */
export function structuredBlocks(characters, piece, styles) {
  const classes = characters.map(() => "");
  for (const [start, end, name] of styles) {
    for (let at = start; at < end; at++) if (!classes[at].includes(name)) classes[at] += ` ${name}`;
  }
  const runs = (first, last) =>
    cut(first, last, (at) => classes[at] !== classes[at - 1]).map(([start, end]) =>
      element("span", { className: classes[start] }, piece(start, end)),
    );
  return cut(0, characters.length, (at) => characters[at - 1] === "\n").map(([first, last]) => {
    const cells = cut(first, last, (at) => characters[at - 1] === "\t");
    const className = characters[first] === "\n" ? "blank" : cells.length > 1 ? "cells" : "";
    return element("div", { className }, ...cells.map((cell) => element("div", {}, ...runs(...cell))));
  });
}

function cut(first, last, startsAt) {
  const parts = [];
  for (let at = first; at < last; at++) {
    if (at === first || startsAt(at)) parts.push([at, at]);
    parts.at(-1)[1]++;
  }
  return parts;
}
