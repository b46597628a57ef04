import { chatgpt } from "./chatgpt.js";
import { claude } from "./claude.js";
import { gemini } from "./gemini.js";

export const SITES = { chatgpt, claude, gemini };

/**
 * What an address shows, or null if it is on none of the sites.
 * @param {string} address
 */
export function locate(address) {
  const url = new URL(address);
  const site = Object.values(SITES).find((one) => one.origin === url.origin);
  if (!site) return null;
  const parts = url.pathname.match(site.chatPath)?.groups;
  const flag = site.temporaryParameter ? url.searchParams.get(site.temporaryParameter) : null;
  return {
    site,
    /** @type {Chat | null} */
    chat: parts ? { site: site.name, id: parts.id, account: parts.account ?? "" } : null,
    isStart: site.startPath.test(url.pathname),
    isTemporary: flag !== null && flag !== "false",
  };
}

/** @param {Chat} chat */
export const keyOf = (chat) => `${chat.site}/${chat.id}`;
