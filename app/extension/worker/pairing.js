import { callOwner, VERSION } from "./owner.js";
import { load, update } from "./state.js";

const CODE = /^(?<port>\d{1,5})[\s-]+(?<head>[A-Z\d]{4})[\s-]*(?<tail>[A-Z\d]{4})$/i;

/**
 * @param {string} typed
 * @returns {Promise<string>} what went wrong, or nothing
 */
export async function pair(typed) {
  const code = typed.trim().match(CODE)?.groups;
  if (!code) return "A code has three parts, such as 51234-7KQM-X2RD.";
  const port = Number(code.port);
  const { link } = await load();
  const request = { code: code.head + code.tail, name: browserName(), version: VERSION };
  const { status, result, error } = await callOwner(
    { port, token: link?.token ?? "" },
    "pair",
    JSON.stringify(request),
  );
  if (error) return `${error[0].toUpperCase()}${error.slice(1)}.`;
  if (status !== 200) return "MindGraph does not answer. Open it, and check the first part of the code.";
  await update((state) => {
    state.link = { port, token: result.token, key: result.key, profile: result.profile };
    state.contact = "answering";
  });
  return "";
}

function browserName() {
  /** @type {{brands: {brand: string}[], platform: string}} */
  const { brands, platform } = /** @type {any} */ (navigator).userAgentData;
  // Each browser lists Chromium and a made-up brand beside its own.
  const own = brands.find(({ brand }) => brand !== "Chromium" && !/Not.A.Brand/i.test(brand));
  return `${own?.brand ?? "Chromium"} on ${platform}`;
}
