// Draws relations as arcs in lanes above the lines. One between two lines goes round by the nearer margin, so that
// no arc crosses the text, and no two share a stretch of lane.
import { byId } from "../dom.js";
import { isSuggestion, keyOf } from "./sheet.js";

export const LANE = 12;
const MARGIN = 36;
const LETTER = 6; // about the width of one in an arc's name

function shape(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

/** Takes the first lane that is free from one position to another, and returns its number. */
function reserve(lanes, ...ends) {
  const [from, to] = [Math.min(...ends) - 3, Math.max(...ends) + 3];
  let lane = lanes.findIndex((taken) => taken.every(([start, end]) => end <= from || to <= start));
  if (lane < 0) lane = lanes.push([]) - 1;
  lanes[lane].push([from, to]);
  return lane;
}

/** A relation of two roles is one arc with its type's name. One of more is a star, with the roles' names. */
function arcsOf(relation, anchors, type) {
  const [[, hub], ...others] = relation.args;
  return others.flatMap(([role, place], number) => {
    const ends = [hub, place].map((own) => anchors.get(keyOf(own)));
    const roleName = type?.roles.find(({ id }) => id === role)?.name;
    const name = type?.roles.length > 2 ? `${number ? "" : `${type.name}: `}${roleName}` : (type?.name ?? "");
    return ends.every(Boolean)
      ? { relation, name, colour: type?.colour, ends: ends.map((anchor) => ({ anchor })) }
      : [];
  });
}

/** Arcs that meet at a tag stand side by side on it, in the order that crosses least. */
function spreadEnds(arcs) {
  const ends = arcs.flatMap(({ ends: [one, other] }) => [
    Object.assign(one, { other }),
    Object.assign(other, { other: one }),
  ]);
  for (const [anchor, own] of Map.groupBy(ends, ({ anchor }) => anchor)) {
    const order = ({ other }) => 1 / (other.anchor.left - anchor.left || 1);
    for (const [position, end] of own.sort((one, other) => order(one) - order(other)).entries()) {
      end.x = anchor.left + (anchor.width * (position + 1)) / (own.length + 1);
    }
  }
}

function route(arcs, width) {
  const margins = [[], []];
  const length = ({ ends: [one, other] }) =>
    Math.abs(one.x - other.x) + 9 * Math.abs(one.anchor.top - other.anchor.top);
  for (const arc of arcs.sort(
    (one, other) => isSuggestion(one.relation) - isSuggestion(other.relation) || length(one) - length(other),
  )) {
    const [from, to] = arc.ends;
    const side = Number(from.x + to.x > width);
    const edge = side ? width - MARGIN - 8 : MARGIN + 8;
    const reach = (LETTER * arc.name.length) / 2;
    const isRound = from.anchor.line !== to.anchor.line;
    // The name goes on the longer stretch.
    const named = isRound && Math.abs(to.x - edge) > Math.abs(from.x - edge) ? to : from;
    const middle = (named.x + (isRound ? edge : to.x)) / 2;
    Object.assign(arc, { named, middle: Math.min(Math.max(middle, reach + 4), width - reach - 4) });
    for (const end of isRound ? arc.ends : [from]) {
      const { line } = end.anchor;
      line.lanes ??= [];
      const room = end === named ? [arc.middle - reach, arc.middle + reach] : [];
      end.lane = reserve(line.lanes, end.x, isRound ? side * width : to.x, ...room);
      // A name that would hide its arc takes the lane above.
      if (!isRound && 2 * reach + 12 > Math.abs(from.x - to.x))
        arc.named = { ...end, lane: reserve(line.lanes, ...room) };
      if (!isSuggestion(arc.relation)) line.needed = line.tagHeight + LANE * line.lanes.length;
    }
    if (isRound)
      arc.margin = {
        side,
        edge,
        lanes: margins[side],
        lane: reserve(margins[side], from.anchor.top - 60, to.anchor.top - 60, from.anchor.top, to.anchor.top),
      };
    else to.lane = from.lane;
  }
}

function rounded(points) {
  const toward = ([x, y], [toX, toY]) => {
    const share = Math.min(5 / (Math.hypot(toX - x, toY - y) || 1), 0.5);
    return [x + (toX - x) * share, y + (toY - y) * share];
  };
  const corners = points.slice(1, -1).map((at, i) => `L${toward(at, points[i])}Q${at} ${toward(at, points[i + 2])}`);
  return `M${points[0]}${corners.join("")}L${points.at(-1)}`;
}

function drawArc({ relation, name, colour, ends, named, middle, margin }, height, isLit) {
  const pitch = ({ anchor: { line } }) => Math.min(LANE, Math.max(height - line.tagHeight, 4) / line.used);
  const y = (end) => end.anchor.line.top - end.anchor.line.tagHeight - (end.lane + 0.75) * pitch(end);
  const [from, to] = ends;
  const x = margin && margin.edge + (margin.side ? 1 : -1) * margin.lane * Math.min(6, MARGIN / margin.lanes.length);
  const around = margin ? ends.map((end) => [x, y(end)]) : [];
  const points = [[from.x, from.anchor.top], [from.x, y(from)], ...around, [to.x, y(to)], [to.x, to.anchor.top - 3]];
  // Where the lanes are too close for names, an arc shows its own when it is pointed at.
  const caption = isLit || pitch(named) > 9 ? [shape("text", { x: middle, y: y(named) }, name)] : [];
  return shape(
    "g",
    { class: `arc ${colour ?? "slate"} ${isSuggestion(relation) ? "suggested" : ""} ${isLit ? "lit" : ""}` },
    shape("path", { class: "line", d: rounded(points) }),
    shape("path", { class: "head", d: `M${to.x},${to.anchor.top}l-3.5,-6h7z` }),
    ...caption,
  );
}

/** Returns the height that people's relations would like above a line. */
export function drawArcs(relations, anchors, { width, height }, types, isLit) {
  const arcs = relations.flatMap((relation) => arcsOf(relation, anchors, types.get(relation.type)));
  spreadEnds(arcs);
  route(arcs, width);
  // A suggestion that finds no spare lane shows only when it is pointed at.
  const fits = ({ anchor: { line }, lane }) => line.tagHeight + LANE * (lane + 1) <= height + LANE / 2;
  const shown = arcs.filter(({ relation, ends }) => !isSuggestion(relation) || isLit(relation) || ends.every(fits));
  for (const { anchor, lane } of shown.flatMap(({ ends, named }) => [...ends, named]))
    anchor.line.used = Math.max(anchor.line.used ?? 0, lane + 1);
  const drawn = shown.map((arc) => drawArc(arc, height, isLit(arc.relation)));
  byId("arcs").replaceChildren(...drawn.sort((one, other) => one.matches(".lit") - other.matches(".lit")));
  return Math.max(0, ...[...anchors.values()].map(({ line }) => line.needed ?? 0));
}

export function drawTether([x1, y1], [x2, y2]) {
  document.querySelector(".tether")?.remove();
  byId("arcs").append(shape("line", { class: "tether", x1, y1, x2, y2 }));
}
