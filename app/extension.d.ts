// The types that the extension's modules share. They are for the type checker, and are not shipped.

type SiteName = "chatgpt" | "claude" | "gemini";

/** From a page to the worker. */
interface Signal {
  event: "opened" | "asked" | "replied";
  url: string;
  isMarkedTemporary: boolean;
}

interface Chat {
  site: SiteName;
  id: string;
  /** What its address begins with, where that picks one of several signed-in accounts. */
  account: string;
}

/** An open tab of a site, through which requests carry the person's session. */
interface Page {
  text(path: string, init?: RequestInit): Promise<string>;
  json(path: string, init?: RequestInit): Promise<any>;
  cookie(name: string): Promise<string | undefined>;
}

interface Reading {
  /** The site's own JSON, which the owner parses. */
  record: object;
  title: string;
  isTemporary: boolean;
  /** The last message. `at` is in milliseconds, and `id` changes whenever the chat does. */
  last: { id: string; at: number; isFinishedReply: boolean };
}

interface Site {
  name: SiteName;
  label: string;
  origin: string;
  /** Has the groups `id` and, perhaps, `account`. */
  chatPath: RegExp;
  /** Where a chat can be held before it has an address of its own. */
  startPath: RegExp;
  temporaryParameter?: string;
  read(page: Page, chat: Chat): Promise<Reading>;
}

interface Link {
  port: number;
  token: string;
  /** The profile's public key, in base64. */
  key: string;
  profile: string;
}

/** A chat that is still to be read. */
interface AwaitedChat {
  chat: Chat;
  tries: number;
  /** The person has just written in it, so it exists and is about to change. */
  isActive: boolean;
  /** When it was last expected, in milliseconds. */
  since: number;
}

interface Queued {
  chat: Chat;
  /** Tells it from a later state of the same chat. */
  stamp: string;
  size: number;
}

/** All that outlasts the worker, but for the envelopes. None of it is a word of a chat. */
interface State {
  link: Link | null;
  contact: "answering" | "paused" | "silent" | "revoked";
  /** Names of sites and keys of chats. */
  paused: string[];
  awaited: Record<string, AwaitedChat>;
  queue: Queued[];
  dropped: number;
  /** For each site and stage, the failures since its last success. */
  doubts: Record<string, string[]>;
  last: { chat: Chat; at: number } | null;
}

interface Summary {
  tone: "good" | "quiet" | "waiting" | "bad";
  badge: string;
  headline: string;
  detail: string;
}

/** From the popup to the worker. */
type Command =
  | { command: "pair"; code: string }
  | { command: "pause"; key: string; isPaused: boolean }
  | { command: "deliver" | "dismiss" };
