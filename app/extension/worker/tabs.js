// Requests go out from a tab of the site, as its own do, so the extension needs no access to cookies.

import { SiteError } from "../sites/failure.js";

const PATIENCE_MS = 25_000;

/**
 * @param {Site} site
 * @returns {Promise<Page | null>} null if it has no tab that is awake
 */
export async function openPage(site) {
  const tabs = await chrome.tabs.query({ url: `${site.origin}/*`, discarded: false });
  const awake = tabs
    .filter((tab) => !tab.frozen)
    .sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  const tabId = awake[0]?.id;
  if (tabId === undefined) return null;

  /** @type {<A extends any[], R>(func: (...args: A) => R, ...args: A) => Promise<any>} */
  const run = async (func, ...args) => {
    const frames = await chrome.scripting
      .executeScript({ target: { tabId }, func, args, injectImmediately: true })
      .catch(() => []);
    if (frames[0]?.result == null) throw new SiteError("busy"); // offline, or the tab has gone
    return frames[0].result;
  };

  /** @type {Page["text"]} */
  const text = async (path, init = {}) => {
    const { status, body } = await run(fetchInPage, site.origin, path, init, PATIENCE_MS);
    if (status === 429 || status >= 500) throw new SiteError("busy");
    if (status !== 200) throw new SiteError("refused");
    return body;
  };

  return {
    text,
    json: async (path, init) => JSON.parse(await text(path, init)),
    cookie: async (name) => (await run(cookieInPage, name)) || undefined,
  };
}

/** Starts page.js in the tabs that were open before the extension was. */
export async function enterOpenTabs() {
  const [{ matches, js = [] }] = chrome.runtime.getManifest().content_scripts ?? [];
  for (const { id: tabId } of await chrome.tabs.query({ url: matches, discarded: false })) {
    if (tabId !== undefined) chrome.scripting.executeScript({ target: { tabId }, files: js }).catch(() => {});
  }
}

// These two are copied into the tab, and can use nothing else of this module.

/** @param {string} origin @param {string} path @param {RequestInit} init @param {number} patience */
async function fetchInPage(origin, path, init, patience) {
  if (location.origin !== origin) return null;
  try {
    const signal = AbortSignal.timeout(patience);
    const response = await fetch(origin + path, { ...init, cache: "no-store", signal });
    return { status: response.status, body: await response.text() };
  } catch {
    return null;
  }
}

/** @param {string} name */
function cookieInPage(name) {
  const pair = document.cookie.split("; ").find((one) => one.startsWith(`${name}=`));
  return pair?.slice(name.length + 1) ?? "";
}
