import { piecesOf } from "./sheet.js";

/** A mark's pieces with its start (0) or end (1) at an offset, less any that it passes. Null if none is left. */
export function resized(text, mark, edge, offset, wholeWords) {
  const pieces = piecesOf(mark).filter(([start, end]) => (edge ? start < offset : offset < end));
  const position = edge ? pieces.length - 1 : 0;
  const moved = pieces.length && text.tidied(pieces[position].with(edge, offset), wholeWords);
  return moved ? pieces.with(position, pieces[position].with(edge, moved[edge])) : null;
}
