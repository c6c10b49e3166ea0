// Keys, and a notice when a background request fails. Every page works without this file.
let jumping = false;

function moveRow(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const index = rows.indexOf(document.activeElement.closest("[data-row]"));
  const row = rows[index < 0 ? 0 : Math.min(Math.max(index + step, 0), rows.length - 1)];
  if (row) {
    row.tabIndex = -1;
    row.focus();
  }
}

function inRow(selector) {
  return document.activeElement.closest("[data-row]")?.querySelector(selector);
}

const KEYS = {
  "/": () => document.getElementById("search")?.focus(),
  "?": () => document.getElementById("keys")?.togglePopover(),
  j: () => moveRow(1),
  k: () => moveRow(-1),
  p: () => inRow("[data-pin]")?.click(),
  g: () => (jumping = true),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input, textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (event.key === "Escape" && event.target.closest(".cited, .figure, .unverified, .move")) {
    event.target.blur();
  } else if (jumping) {
    jumping = false;
    document.querySelector(`[data-jump="${CSS.escape(event.key)}"]`)?.click();
  } else if (event.key === "Enter" && event.target.matches("[data-row]")) {
    inRow("a[href]")?.click();
  } else if (Object.hasOwn(KEYS, event.key)) {
    event.preventDefault();
    KEYS[event.key]();
  }
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-print]")) window.print();
});

// A file dropped anywhere on a [data-drop] form goes into its file field.
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (event) => {
    const field = event.target.closest?.("[data-drop]")?.querySelector("input[type=file]");
    if (!field || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") field.files = event.dataTransfer.files;
  });
}

document.addEventListener("htmx:afterRequest", (event) => {
  const notice = document.getElementById("request-failed");
  if (notice) notice.hidden = Boolean(event.detail.successful) || event.detail.xhr.status === 200;
});

// A form that comes back with a fault may be far down the page, or folded away.
const fault = document.querySelector("form .field-error, form .notice.error");
if (fault) {
  fault.closest("details")?.setAttribute("open", "");
  addEventListener("pageshow", () => fault.scrollIntoView({ block: "center" }), { once: true });
}

// An expired session answers with the sign-in page, which must not be swapped into a fragment.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (new URL(event.detail.xhr.responseURL).pathname === "/accounts/login/") {
    event.detail.shouldSwap = false;
    location.reload();
  }
});
