// The one thing most worth saying, for the badge and the popup.

import { brokenSites } from "./health.js";

/** @param {number} count */
export const chats = (count) => (count === 1 ? "1 chat" : `${count} chats`);

/** @param {State} state @returns {Summary} */
export function summarise(state) {
  const broken = new Intl.ListFormat("en").format(brokenSites(state).map((site) => site.label));
  const waiting = state.queue.length;
  /** @type {(tone: Summary["tone"], badge: string, headline: string, detail: string) => Summary} */
  const summary = (tone, badge, headline, detail) => ({ tone, badge, headline, detail });

  if (!state.link) {
    return summary("quiet", "?", "Not paired yet", "Nothing is captured until you pair this browser.");
  }
  if (state.contact === "revoked") {
    return summary("bad", "!", "No longer paired", "MindGraph does not accept this browser. Pair it again.");
  }
  if (broken) {
    const remedy = "The site may have changed. Upgrade MindGraph, and import an export meanwhile.";
    return summary("bad", "!", `Capture from ${broken} has stopped working`, remedy);
  }
  if (state.contact === "silent") {
    const detail = waiting
      ? `${chats(waiting)} will be delivered when it does.`
      : "Chats will wait here until it does.";
    return summary("waiting", waiting ? String(waiting) : "", "MindGraph is not answering", detail);
  }
  if (state.contact === "paused") {
    return summary(
      "quiet",
      "off",
      "Paused in MindGraph",
      "Turn off Pause capture in its settings, under Sources.",
    );
  }
  return summary("good", "", "Capturing", "Chats go to MindGraph on this computer.");
}
