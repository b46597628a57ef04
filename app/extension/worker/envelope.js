// Seals a chat so that only the paired profile can open it: mindgraph/vault/envelopes.py is the other half.

const CURVE = { name: "ECDH", namedCurve: "P-256" };
const DERIVATION = {
  name: "HKDF",
  hash: "SHA-256",
  salt: new Uint8Array(),
  info: new TextEncoder().encode("mindgraph browser envelope 1"),
};
const CIPHER = { name: "AES-GCM", length: 256, iv: new Uint8Array(12) }; // no key is used twice
const BYTES_AT_ONCE = 8192; // a call takes only so many arguments

/**
 * @param {object} content
 * @param {string} profileKey
 * @returns {Promise<string>} in base64, since storage holds only JSON
 */
export async function seal(content, profileKey) {
  const { subtle } = crypto;
  const recipient = await subtle.importKey("raw", fromBase64(profileKey), CURVE, false, []);
  const own = await subtle.generateKey(CURVE, false, ["deriveBits"]);
  const shared = await subtle.deriveBits({ name: "ECDH", public: recipient }, own.privateKey, 256);
  const material = await subtle.importKey("raw", shared, "HKDF", false, ["deriveKey"]);
  const key = await subtle.deriveKey(DERIVATION, material, CIPHER, false, ["encrypt"]);
  const packed = new Blob([JSON.stringify(content)]).stream().pipeThrough(new CompressionStream("gzip"));
  const sealed = await subtle.encrypt(CIPHER, key, await new Response(packed).arrayBuffer());
  const envelope = new Blob([await subtle.exportKey("raw", own.publicKey), sealed]);
  return toBase64(new Uint8Array(await envelope.arrayBuffer()));
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  let text = "";
  for (let start = 0; start < bytes.length; start += BYTES_AT_ONCE) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + BYTES_AT_ONCE));
  }
  return btoa(text);
}

/** @param {string} text */
export function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}
