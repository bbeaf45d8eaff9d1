// The mouse and the finger: dragging over words, from tag to span, and a span's handles.
import { byId } from "../dom.js";
import { drawTether } from "./arcs.js";
import { resized } from "./resizing.js";
import { isSuggestion, placeOf, same } from "./sheet.js";

const page = byId("page");
const CLICK_SLACK = 4; // pixels

/** Follows one press until it ends. `move` is called only once it has become a drag. */
function follow(press, { move, end }) {
  const stop = new AbortController();
  let isDrag = false;
  const on = (name, listener) => document.addEventListener(name, listener, { signal: stop.signal });
  const finish = () => {
    stop.abort();
    page.classList.remove("dragging");
  };
  press.preventDefault();
  on("pointermove", (event) => {
    isDrag ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > CLICK_SLACK;
    page.classList.toggle("dragging", isDrag);
    if (isDrag) move(event);
  });
  on("pointerup", (event) => {
    finish();
    end(event, isDrag);
  });
  on("pointercancel", finish);
}

function pressTag(press, { editor, overlay }) {
  const from = overlay.markOfTag(press.target);
  const origin = overlay.pointOf(press);
  follow(press, {
    move: (event) => editor.schema.canEdit && drawTether(origin, overlay.pointOf(event)),
    end(event, isDrag) {
      const to = overlay.markAt(event);
      if (isDrag && to && !same(to.place, from.place) && editor.schema.canEdit) editor.linkTo(from, to);
      else editor.pick(from);
    },
  });
}

function pressHandle(press, { editor, overlay }) {
  const { active, text } = editor;
  const edge = Number(press.target.matches(".end"));
  let pieces = null;
  follow(press, {
    move({ clientX, clientY, altKey }) {
      const offset = text.offsetAt(clientX, clientY);
      pieces = (offset !== null && resized(text, active, edge, offset, !altKey)) || pieces;
      overlay.draw({ draft: pieces && placeOf(pieces) });
    },
    end: () => (pieces ? editor.reshape(active, pieces) : editor.update()),
  });
}

function joinWordAt({ clientX, clientY }, editor) {
  const word = editor.text.wordAfter(editor.text.offsetAt(clientX, clientY) ?? editor.text.length);
  if (word) editor.mark(word);
}

function releaseInText(event, { editor, overlay }) {
  const isCopying = event.ctrlKey || event.metaKey || !editor.schema.canEdit;
  const range = editor.text.selected({ wholeWords: !event.altKey });
  if (!range && editor.joining && !overlay.markAt(event)) return joinWordAt(event, editor);
  if (!range) return editor.growing || editor.pick(overlay.markAt(event));
  if (isCopying) return editor.pick(null);
  getSelection().removeAllRanges();
  // A double-click on a span of one word means that span. A third click means nothing.
  const clicked = event.detail > 1 && overlay.markAt(event);
  if (event.detail > 2 || (clicked && !isSuggestion(clicked) && same(clicked.place, [...range, clicked.place[2]])))
    return;
  editor.mark(range);
}

export function listenToPointer(desk) {
  let isPressedInText = false;
  page.addEventListener("pointerdown", (press) => {
    if (press.button !== 0) return;
    if (press.target.matches(".tag, .handle")) {
      getSelection().removeAllRanges();
      byId("text").focus({ preventScroll: true });
      (press.target.matches(".tag") ? pressTag : pressHandle)(press, desk);
    } else if (!press.target.closest("#popover")) {
      isPressedInText = true;
      if (!press.shiftKey) getSelection().removeAllRanges();
    }
  });
  page.addEventListener("mousedown", () => isPressedInText && page.classList.add("dragging"));
  document.addEventListener("mouseup", (event) => {
    if (!isPressedInText) return;
    isPressedInText = false;
    page.classList.remove("dragging");
    releaseInText(event, desk);
  });

  const pointAt = (mark) => {
    const { editor } = desk;
    const hasChanged = `${editor.pointedAt?.place}` !== `${mark?.place}`;
    editor.pointedAt = mark;
    if (hasChanged && editor.sheet.view.relations.length) desk.overlay.draw();
  };
  page.addEventListener("pointermove", (event) => event.buttons || pointAt(desk.overlay.markAt(event)));
  page.addEventListener("pointerleave", () => pointAt(null));
}
