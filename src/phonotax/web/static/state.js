// What a form holds but might not show: options under a closed heading, and changes since its result.
import { draftKey } from "./forms.js";

export function showState(form) {
  const stale = document.getElementById("stale");
  const update = () => {
    nameOptions(form);
    if (stale) stale.hidden = !controls(form).some(changed);
  };
  if (form.matches("[action$='/check']")) forgetOptions(form);
  form.addEventListener("input", update);
  // Back and Forward put values into a form with no event.
  addEventListener("pageshow", () => setTimeout(update));
  stale?.querySelector(".again").addEventListener("click", () => form.requestSubmit());
  stale?.querySelector(".revert").addEventListener("click", () => {
    sessionStorage.removeItem(draftKey);
    location.replace(location.pathname);
  });
  update();
}

const controls = (part) => [...part.querySelectorAll("[name]")].filter((each) => !each.closest("[hidden]"));
const isSet = (control) => (control.type === "checkbox" ? control.checked : control.value.trim());
const servedOption = ({ options }) => [...options].find((each) => each.defaultSelected) ?? options[0];

// Whether a control differs from what the server put in it.
function changed(control) {
  if (control.type === "checkbox") return control.checked !== control.defaultChecked;
  return control.value !== (control.options ? servedOption(control).value : control.defaultValue);
}

function nameOptions(form) {
  const more = form.querySelector("details");
  if (!more) return;
  const names = new Set(controls(more).filter(isSet).map((each) => each.closest(".field").querySelector(".name").textContent));
  const summary = more.querySelector("summary");
  const note = summary.querySelector("mark") ?? summary.appendChild(document.createElement("mark"));
  note.textContent = `Set: ${[...names].join("; ")}`;
  note.hidden = !names.size;
}

// How one list was read says nothing of another. A mended copy of a file keeps its options.
function forgetOptions(form) {
  const list = form.elements.lexicon;
  const fileName = (option) => option.text.replace(/ \(version \d+\)$/, "");
  const first = servedOption(list);
  list.addEventListener("input", () => {
    if (!first.value || fileName(first) === fileName(list.selectedOptions[0])) return;
    for (const control of form.querySelectorAll("[name]:not([name^='lexicon'])")) {
      if (changed(control)) continue;
      if (control.type === "checkbox") control.checked = false;
      else control.value = "";
    }
  });
}
