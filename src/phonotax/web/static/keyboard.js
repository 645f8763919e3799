// Typing IPA: keys on the screen, and Alt+Down to turn a letter into its relatives.

let field = document.querySelector(".ipa");

export function prepareKeyboard(keyboard) {
  const show = (shown) => {
    keyboard.hidden = !shown;
    document.body.style.paddingBottom = shown ? `${keyboard.offsetHeight}px` : "";
  };
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches(".ipa")) field = target;
  });
  for (const opener of document.querySelectorAll(".open-keyboard")) {
    opener.addEventListener("click", (event) => {
      field = opener.closest(".field").querySelector(".ipa");
      show(keyboard.hidden);
      (byKeys(event) && !keyboard.hidden ? keysOf(keyboard)[0] : field).focus();
    });
  }
  keyboard.querySelector("[data-from]").tabIndex = 0;
  keyboard.addEventListener("click", (event) => {
    const { value, id } = event.target;
    if (value) type(value, field.selectionStart);
    if (id === "keyboard-close") show(false);
    if (keyboard.hidden || !byKeys(event)) field.focus();
  });
  keyboard.addEventListener("keydown", (event) => move(event, keysOf(keyboard)));
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !keyboard.hidden) {
      show(false);
      field.focus();
    } else if (event.altKey && event.key === "ArrowDown" && event.target === field) {
      event.preventDefault();
      nextRelative(keyboard);
    }
  });
}

export function offerSymbols(symbols) {
  const row = document.getElementById("own-keys");
  if (row.dataset.symbols === symbols.join(" ")) return;
  row.dataset.symbols = symbols.join(" ");
  row.hidden = !symbols.length;
  const key = (value) => Object.assign(document.createElement("button"), { value, textContent: value, tabIndex: -1 });
  row.lastElementChild.replaceChildren(...symbols.map(key));
}

const byKeys = (click) => click.detail === 0;
const keysOf = (keyboard) => [...keyboard.querySelectorAll("button[value]")];

function type(symbol, from) {
  field.setRangeText(symbol, from, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function nextRelative(keyboard) {
  const keys = [...keyboard.querySelectorAll("[data-from]")];
  const last = field.value[field.selectionEnd - 1];
  const letter = keys.find((key) => key.value === last)?.dataset.from ?? last;
  const family = [letter, ...keys.filter((key) => key.dataset.from === letter).map((key) => key.value)];
  if (last) type(family[(family.indexOf(last) + 1) % family.length], field.selectionEnd - 1);
}

function move(event, keys) {
  const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 10, ArrowUp: -10 }[event.key];
  if (!step) return;
  event.preventDefault();
  keys.at((keys.indexOf(event.target) + step) % keys.length).focus();
}
