/** Strings among the children become text, never markup. */
export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.filter(Boolean));
  return made;
}

let toastTimer;

export function toast(message) {
  const shown = Object.assign(document.getElementById("toast"), { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => Object.assign(shown, { hidden: true }), 6000);
}

/** Read each time, as signing in again changes it. */
export function csrfToken() {
  return document.cookie.match(/(?:^|; )ieweb_csrf=([^;]*)/)?.[1] ?? "";
}

export function isTyping(event) {
  return event.target.matches("input:not([type=checkbox]), textarea, select");
}

export const byId = (id) => document.getElementById(id);

export function button(text, onclick, { key, className = "", ariaLabel = null } = {}) {
  return element(
    "button",
    { className: `small ${className}`, onclick, ariaLabel },
    text,
    key && element("kbd", {}, key),
  );
}

export const percent = (share) => `${Math.min(99, Math.round(100 * share))}%`;
