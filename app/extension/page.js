// Runs in each chat page and tells the worker when to look. It reads no words and changes nothing.
// A content script cannot be a module, so a block keeps its names to itself.
{
  const REPLY_STREAM =
    /\/backend-api\/(f\/)?conversation(\/resume)?$|\/chat_conversations\/[^/]+\/(retry_)?completion\d*$|\/StreamGenerate$/;
  // Gemini's address does not tell a temporary chat from another.
  const TEMPORARY_MARK = ".is-temporary-chat, .temp-chat-on";
  const EDITOR = "textarea, [contenteditable]";
  const GLANCE_MS = 500; // a chat that is left sooner costs the site no request

  const isMarkedTemporary = () => document.querySelector(TEMPORARY_MARK) !== null;
  let path = location.pathname;
  let glance = 0;
  let hasDraft = false;
  let isAsking = false;

  /** @param {Signal["event"]} event */
  const signal = (event) => {
    // Once the extension has been reloaded or removed, this copy has nobody to tell.
    if (!chrome.runtime?.id) return;
    /** @type {Signal} */
    const message = { event, url: location.href, isMarkedTemporary: isMarkedTemporary() };
    chrome.runtime.sendMessage(message).catch(() => {});
  };

  const arrive = () => {
    clearTimeout(glance);
    // A new chat gets its address in mid-reply, and must be noted even if the person moves on at once.
    if (isAsking) signal("opened");
    else glance = setTimeout(() => signal("opened"), GLANCE_MS);
  };

  const ask = () => {
    hasDraft = false;
    isAsking = true;
    signal("asked");
  };

  /** @param {Event} event @param {string} selector */
  const isDoneIn = (event, selector) =>
    event.isTrusted && event.target instanceof Element && event.target.closest(selector) !== null;

  navigation.addEventListener("currententrychange", () => {
    if (location.pathname === path) return;
    path = location.pathname;
    arrive();
  });

  // A request is listed once its last byte has come.
  new PerformanceObserver((list) => {
    if (list.getEntries().some((entry) => REPLY_STREAM.test(entry.name.split("?")[0]))) {
      isAsking = false;
      signal("replied");
    }
  }).observe({ type: "resource" });

  // These need nothing of a site's own, so capture goes on, later, when it renames its stream.
  addEventListener("input", (event) => (hasDraft ||= isDoneIn(event, EDITOR)), true);
  addEventListener("click", (event) => hasDraft && isDoneIn(event, "button") && ask(), true);
  addEventListener(
    "keydown",
    (event) =>
      event.key === "Enter" && !event.shiftKey && !event.isComposing && isDoneIn(event, EDITOR) && ask(),
    true,
  );

  chrome.runtime.onMessage.addListener((_message, _sender, respond) => respond(isMarkedTemporary()));
  arrive();
}
