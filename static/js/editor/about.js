// What came with the document: its metadata, its original file, and comments from another tool.
import { byId, element } from "../dom.js";

let shown;

export function drawAbout({ editor, document: { id, meta, original, pageStarts, styles } }) {
  const { comments } = editor.sheet.confirmed;
  const page = editor.active ? pageStarts.findLastIndex((start) => start <= editor.active.place[0]) + 1 : 0;
  const content = JSON.stringify([id, comments, page]);
  if (shown === content) return;
  shown = content;

  const textContent = page ? `Original, page ${page}` : "Original";
  Object.assign(byId("original"), {
    hidden: !original,
    href: `${original}${page ? `#page=${page}` : ""}`,
    textContent,
  });
  byId("wrapping").hidden = !styles;
  byId("about").hidden = meta.length === 0;
  const entries = meta.flatMap(([key, value]) => [element("dt", {}, key), element("dd", { dir: "auto" }, value)]);
  byId("about").lastElementChild.replaceChildren(...entries);
  byId("comments").hidden = comments.length === 0;
  byId("comments").lastElementChild.replaceChildren(...comments.map(commentRow));
}

function commentRow([text, author]) {
  return element("li", {}, element("bdi", {}, text), author && element("small", {}, author));
}
