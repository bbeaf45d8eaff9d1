// What the lists of chains and values have in common.
import { byId } from "../dom.js";

export const MOST_ROWS = 100; // beyond that, a list follows the scrolling

/** Fills a list only when its content has changed, and keeps the focus in its row. */
export function refill(id, content, rows) {
  const list = byId(id);
  if (list.content === JSON.stringify(content)) return;
  list.content = JSON.stringify(content);
  const focused = [...list.children].findIndex((row) => row.contains(document.activeElement));
  list.replaceChildren(...rows());
  if (focused >= 0)
    (list.children[focused]?.querySelector("input, button") ?? byId("text")).focus({ preventScroll: true });
}

/** The properties of an element that lights these stretches of the text. */
export function lighting(meanings, stretches) {
  const [on, off] = [stretches, []].map((own) => () => meanings.light(own));
  return { onpointerenter: on, onpointerleave: off, onfocus: on, onblur: off };
}
