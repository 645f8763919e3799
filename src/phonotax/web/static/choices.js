// What a form offers follows from its files and models: sheets, columns, and options that can work.
import { post, valuesOf } from "./server.js";

// About the width of a letter in a menu, and of its margins and arrow, in pixels.
const LETTER = 8.5, MARGINS = 45;

// `changed` is called when a value had to be taken back.
export function followChoices(form, changed = () => {}) {
  let turn = 0;
  async function update() {
    showWholeNames(form);
    const mine = ++turn;
    const verb = form.id === "live" ? "explain" : form.getAttribute("action").split("/").pop();
    // A stopped server, or a choice that is gone, is reported when the form is submitted.
    const offers = await post(`/offers/${verb}`, valuesOf(form)).catch(() => null);
    if (!offers || mine !== turn) return;
    const before = JSON.stringify(valuesOf(form));
    offerSheets(form.elements.namedItem("sheet"), offers.sheets);
    offerColumns(form, offers.columns);
    for (const control of form.querySelectorAll("[data-for-models] [name]")) {
      control.disabled = offers.unusable.includes(control.name);
      if (control.disabled) Object.assign(control, control.options ? { value: "" } : { checked: false });
    }
    if (JSON.stringify(valuesOf(form)) !== before) changed();
  }
  form.addEventListener("input", ({ target }) => target.matches("select, [name=model]") && update());
  form.addEventListener("change", ({ target }) => target.matches("[name$='.text']") && update());
  update();
}

function offerSheets(menu, sheets) {
  if (!menu) return;
  const chosen = menu.value;
  const served = (menu.dataset.served ??= menu.querySelector("[selected]")?.value ?? "");
  const none = new Option(sheets.length > 1 ? "Choose…" : "The only one", "");
  menu.replaceChildren(none, ...sheets.map((name) => new Option(name, name, name === served)));
  menu.value = sheets.includes(chosen) ? chosen : "";
}

// A field of one column suggests them. A field of several has a button to add each.
function offerColumns(form, columns) {
  for (const list of form.querySelectorAll("datalist")) {
    list.replaceChildren(...columns.map((name) => new Option("", name)));
  }
  for (const row of form.querySelectorAll(".columns")) {
    const box = row.previousElementSibling;
    const adding = (name) => () => {
      box.value = [...new Set([...box.value.split("\n"), name])].filter(Boolean).join("\n");
      box.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const button = (name) => Object.assign(document.createElement("button"), { type: "button", textContent: name, onclick: adding(name) });
    row.replaceChildren(...columns.slice(0, 20).map(button));
  }
}

// A menu cuts a long name short, and two files may differ only at its end.
function showWholeNames(form) {
  form.querySelectorAll(".whole-name").forEach((each) => each.remove());
  for (const menu of form.querySelectorAll(".picker select, select:is([name=lexicon], [name=model])")) {
    const textContent = menu.selectedOptions[0]?.text ?? "";
    if (!menu.value || textContent.length * LETTER + MARGINS <= menu.clientWidth) continue;
    (menu.closest(".picker") ?? menu).after(Object.assign(document.createElement("small"), { className: "whole-name", textContent }));
  }
}
