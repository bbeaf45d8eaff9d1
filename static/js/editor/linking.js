// What a link from one span to another could mean.
import { isSuggestion, placesOf, same } from "./sheet.js";

const takes = (role, place) => role.labels.includes(place[2]);

/** Each is { type, args, title }, with `extending` if it adds a role to a relation that is there. */
export function waysToLink(from, to, types, relations) {
  return [...extensions(from, to, types, relations), ...[...types.values()].flatMap((type) => fresh(from, to, type))];
}

function fresh(from, to, { id, name, roles }) {
  const pairs = roles.flatMap((one) => roles.map((other) => [one, other]));
  const fitting = pairs.filter(([one, other]) => one !== other && takes(one, from) && takes(other, to));
  // Where two roles fit in either order, the order that the person chose is meant.
  return (roles.length === 2 ? fitting.slice(0, 1) : fitting).map(([one, other]) => ({
    type: id,
    args: inOrder(roles, [
      [one.id, from],
      [other.id, to],
    ]),
    title: roles.length === 2 ? name : `${name}: ${one.name} and ${other.name}`,
  }));
}

function extensions(from, to, types, relations) {
  return relations.flatMap((relation) => {
    const { name, roles } = types.get(relation.type) ?? { roles: [] };
    const outside = [from, to].filter((place) => !placesOf(relation).some((own) => same(own, place)));
    if (isSuggestion(relation) || outside.length !== 1) return [];
    return roles
      .filter((role) => takes(role, outside[0]) && !relation.args.some(([id]) => id === role.id))
      .map((role) => ({
        type: relation.type,
        args: inOrder(roles, [...relation.args, [role.id, outside[0]]]),
        extending: relation.args,
        title: `Add to ${name} as ${role.name}`,
      }));
  });
}

function inOrder(roles, args) {
  return roles.flatMap((role) => args.filter(([id]) => id === role.id));
}
