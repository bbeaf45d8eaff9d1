// The keyboard. Letters and digits belong to the labels, so every other command is a sign.
import { byId, isTyping, toast } from "../dom.js";
import { showOccurrences } from "./occurrences.js";
import { resized } from "./resizing.js";
import { isSuggestion } from "./sheet.js";

/** Also run by the buttons that name them. */
export const COMMANDS = {
  finish: (desk) => desk.editor.finish({ acceptAll: false }) && desk.next(),
  acceptAll: (desk) => desk.editor.finish({ acceptAll: true }) && desk.next(),
  acceptSure: ({ editor }) => editor.acceptSure(),
  skip(desk) {
    desk.editor.act("skip");
    desk.next();
  },
  reopen: ({ editor }) => editor.act("reopen"),
  undo: (desk) => desk.undo(),
  redo: ({ editor }) => editor.stepBack("redo"),
  next: (desk) => desk.next(),
  previous: (desk) => desk.previous(),
  remove: ({ editor }) => editor.discard(),
  piece: ({ editor }) => editor.startPiece(),
  join: ({ editor }) => editor.startJoining(),
  elsewhere: showOccurrences,
  help: () => byId("keys").showModal(),
};

const LOOKING = {
  "?": COMMANDS.help,
  ">": COMMANDS.next,
  "<": COMMANDS.previous,
  ".": ({ editor }) => editor.walk(editor.marks, 1),
  ",": ({ editor }) => editor.walk(editor.marks, -1),
  "/": () => document.querySelector(".relation")?.focus(),
};

const EDITING = {
  Enter: ({ editor }) => editor.confirm(),
  Backspace: COMMANDS.remove,
  Delete: COMMANDS.remove,
  "-": ({ editor }) => editor.startLink(),
  "+": COMMANDS.piece,
  "*": COMMANDS.join,
  "=": COMMANDS.elsewhere,
  "#": COMMANDS.skip,
  "!": COMMANDS.acceptSure,
  ";": writeNote,
  "'": () => document.querySelector("#document-labels input")?.focus(),
  "[": ({ editor }) => moveEdge(editor, 0, -1, true),
  "]": ({ editor }) => moveEdge(editor, 0, 1, true),
};

/** A suggestion is accepted first, as only a span can have a note. */
function writeNote({ editor }) {
  if (isSuggestion(editor.active)) editor.mark(editor.active.place.slice(0, 2), editor.active.place[2]);
  if (editor.active) byId("note").focus();
  else toast("Pick a span first.");
}

/** Moves the start (0) or the end (1) of the picked span or of the selection, by a word or a character. */
function moveEdge(editor, edge, direction, wholeWords) {
  const { text, active, cursor } = editor;
  const range = cursor ?? active?.place;
  if (!range) return;
  const step = (offset) =>
    direction > 0 ? text.wordAfter(offset, wholeWords)?.[1] : text.wordBefore(offset, wholeWords)?.[0];
  const offset = step(range[edge]) ?? range[edge];
  if (cursor) return editor.moveCursor(text.tidied(cursor.with(edge, offset), false));
  const pieces = resized(text, active, edge, offset, false);
  if (pieces) editor.reshape(active, pieces);
}

function moveCursor(editor, key) {
  const { text } = editor;
  const range = editor.cursor ?? editor.active?.place;
  if (!range) return editor.moveCursor(text.firstInView());
  const isForward = (key === "ArrowRight") !== text.isRightToLeft(range[0]);
  if (key === "ArrowUp" || key === "ArrowDown")
    editor.moveCursor(text.wordOnNextLine(range[0], key === "ArrowUp" ? -1 : 1));
  else editor.moveCursor(isForward ? text.wordAfter(range[1]) : text.wordBefore(range[0]));
}

function arrowCommand({ key, shiftKey, altKey }, editor) {
  const range = editor.cursor ?? editor.active?.place;
  if (key === "ArrowUp" || key === "ArrowDown") return range && !altKey && (() => moveCursor(editor, key));
  if (!shiftKey) return !altKey && (() => moveCursor(editor, key));
  const isForward = range && (key === "ArrowRight") !== editor.text.isRightToLeft(range[0]);
  return editor.schema.canEdit && (() => moveEdge(editor, 1, isForward ? 1 : -1, !altKey));
}

function labelCommand({ key, shiftKey }, editor) {
  const choice = editor.linking?.choices?.[key - 1];
  if (choice) return () => editor.link(choice);
  const label = [...editor.schema.labels.values()].find((each) => each.key === key.toLowerCase());
  if (!label) return null;
  return () => {
    if (shiftKey && key !== label.key) editor.letGo();
    editor.useLabel(label.id, editor.text.selected({ wholeWords: true }) ?? editor.cursor);
    getSelection().removeAllRanges();
  };
}

function commandFor(event, editor) {
  const { key, shiftKey, target } = event;
  const { canEdit } = editor.schema;
  // AltGr, which many layouts need for signs, counts as Ctrl and Alt together.
  if ((event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph")) {
    const name = { enter: "finish", z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
    return canEdit && !(event.repeat && name === "finish") && COMMANDS[name];
  }
  if (key.startsWith("Arrow")) return arrowCommand(event, editor);
  if (key === "Enter" && shiftKey) return canEdit && !event.repeat && COMMANDS.acceptAll;
  if (key === "Enter" && target.matches("a, summary, button")) return null;
  return LOOKING[key] ?? (canEdit && !event.repeat && (EDITING[key] ?? labelCommand(event, editor)));
}

export function listenToKeys(desk) {
  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]")) return;
    const before = desk.editor.cursor ?? desk.editor.active?.place;
    if (event.key === "Escape") {
      if (event.target.matches("body, #text")) desk.editor.letGo();
      byId("text").focus({ preventScroll: true });
    } else if (event.key === "Tab") {
      // Past the last suggestion, Tab goes on through the page as usual.
      const { editor } = desk;
      const isInText = event.target.matches("body, #text") && !(event.shiftKey && !before);
      if (isInText && editor.walk(editor.sheet.suggestions, event.shiftKey ? -1 : 1)) event.preventDefault();
    } else if (!isTyping(event) || (event.key === "Enter" && (event.ctrlKey || event.metaKey))) {
      if (isTyping(event)) byId("text").focus({ preventScroll: true }); // which saves what was typed
      const command = commandFor(event, desk.editor);
      if (command) event.preventDefault();
      if (command) command(desk);
    }
    const after = desk.editor.cursor ?? desk.editor.active?.place;
    if (after && after[0] !== before?.[0]) desk.overlay.reveal(after);
  });
}
