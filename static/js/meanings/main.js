// What the document's words stand for. It is fetched apart from the sheet, so that labelling never waits for it.

import { keyOf, overlap } from "../editor/sheet.js";
import { ask } from "../outbox.js";
import { drawChains } from "./chains.js";
import { drawReferents } from "./referents.js";
import { drawValues } from "./values.js";

const NOTHING = { mentions: [], chains: [], values: [], is_available: false };
const PAUSE_MS = 120;

export class Meanings {
  found = NOTHING;
  lit = []; // [start, end] of what the pointer or the focus is on in the lists
  #desk;
  #documentId;
  #asked;
  #timer;

  constructor(desk) {
    this.#desk = desk;
    document.body.addEventListener("facts-changed", () => this.#fetchSoon());
  }

  draw() {
    const { document, editor } = this.#desk;
    if (this.#documentId !== document.id) Object.assign(this, { found: NOTHING, lit: [] });
    this.#documentId = document.id;
    const { revision, suggestions } = editor.sheet.confirmed;
    const state = keyOf([document.id, revision, ...suggestions.map(({ place }) => place)]);
    if (this.#asked !== state) this.#fetchSoon();
    this.#asked = state;
    for (const draw of [drawReferents, drawChains, drawValues]) draw(this.#desk, this);
    this.#underline();
  }

  light(stretches) {
    this.lit = stretches;
    this.#underline();
  }

  #underline() {
    const { editor, overlay } = this.#desk;
    const near = editor.text.nearby();
    const picked = editor.joining ?? editor.active?.place.slice(0, 2);
    const chain = this.found.chains.find(({ mentions }) =>
      mentions.some((own) => keyOf(own.slice(0, 2)) === keyOf(picked ?? [])),
    );
    const lines = [
      ...this.found.mentions.filter((own) => own.is_stand_in).map(({ start, end }) => [start, end, "stand-in"]),
      ...this.found.values.filter((own) => own.is_ambiguous).map(({ start, end }) => [start, end, "ambiguous"]),
      ...[...this.lit, ...(chain?.mentions ?? [])].map(([start, end]) => [start, end, "lit"]),
    ];
    overlay.drawUnderlines(lines.filter((own) => overlap(own, near)));
  }

  #fetchSoon() {
    clearTimeout(this.#timer);
    const timer = setTimeout(async () => {
      const id = this.#documentId;
      const response = await ask(`${this.#desk.url}${id}/meanings/`).catch(() => null);
      const found = response?.ok && (await response.json());
      if (!found || timer !== this.#timer) return;
      this.found = found;
      this.draw();
    }, PAUSE_MS);
    this.#timer = timer;
  }
}
