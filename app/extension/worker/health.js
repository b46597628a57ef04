// Tells a site that has changed from a chat that was merely deleted, or held only pictures.

import { SITES } from "../sites/index.js";

const DOUBTS_UNTIL_BROKEN = 3;
const STAGES = /** @type {const} */ (["reading", "parsing"]);

/** @typedef {typeof STAGES[number]} Stage Reading is the extension's part, and parsing the owner's. */

/**
 * A failure counts once for each `occasion`.
 * @param {State} state @param {SiteName} site @param {Stage} stage @param {string} occasion
 */
export function doubt(state, site, stage, occasion) {
  const others = (state.doubts[`${site}/${stage}`] ?? []).filter((one) => one !== occasion);
  state.doubts[`${site}/${stage}`] = [...others, occasion].slice(-DOUBTS_UNTIL_BROKEN);
}

/** @param {State} state @param {SiteName} site @param {Stage} stage */
export function markBroken(state, site, stage) {
  state.doubts[`${site}/${stage}`] = Array(DOUBTS_UNTIL_BROKEN).fill("changed");
}

/** @param {State} state @param {SiteName} site @param {Stage} stage */
export function markWorking(state, site, stage) {
  delete state.doubts[`${site}/${stage}`];
}

/**
 * Pausing a site also silences its warning.
 * @param {State} state
 */
export function brokenSites(state) {
  return Object.values(SITES).filter(
    ({ name }) =>
      !state.paused.includes(name) &&
      STAGES.some((stage) => state.doubts[`${name}/${stage}`]?.length >= DOUBTS_UNTIL_BROKEN),
  );
}
