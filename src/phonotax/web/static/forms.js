// A task's form: uploads, fields that depend on others, a draft that outlives a reload, submitting.
import { followChoices } from "./choices.js";
import { post, upload, valuesOf } from "./server.js";

export const draftKey = `draft ${location.pathname}${location.search}`;

// The form is busy while the work lasts, and shows what went wrong.
async function reporting(form, work) {
  const problem = form.querySelector("#problem");
  problem.hidden = true;
  form.ariaBusy = "true";
  await work().catch((error) => Object.assign(problem, { textContent: error.message, hidden: false }));
  form.ariaBusy = "false";
}

export function prepareTask(form) {
  restoreDraft(form);
  refresh(form);
  if (form.querySelector("details [aria-invalid]")) form.querySelector("details").open = true;
  form.addEventListener("input", () => {
    refresh(form);
    sessionStorage.setItem(draftKey, JSON.stringify(valuesOf(form)));
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.ariaBusy !== "true") reporting(form, () => submit(form));
  });
  followChoices(form);
  runExamples(form);
}

async function submit(form) {
  const { url } = await post(form.action, valuesOf(form));
  // The result now holds these values, and the next visit starts afresh.
  sessionStorage.removeItem(draftKey);
  location.assign(url);
}

// A link that ends in #run fills the form and submits it, unless another site made the link.
function runExamples(form) {
  const run = () => {
    if (location.hash !== "#run") return;
    history.replaceState(null, "", location.pathname + location.search);
    if (document.referrer.startsWith(`${location.origin}/`)) form.requestSubmit();
  };
  addEventListener("hashchange", run);
  run();
}

export function acceptFiles(form) {
  const main = form.querySelector(".picker:has([required])");
  const take = (picker, file) => reporting(form, async () => {
    choose(picker.querySelector("select"), await upload(file));
    if ("eager" in form.dataset && form.checkValidity()) await submit(form);
  });
  for (const picker of form.querySelectorAll(".picker")) {
    const input = picker.querySelector("input");
    input.addEventListener("change", async () => {
      if (input.files.length) await take(picker, input.files[0]);
      input.value = "";
    });
  }
  form.querySelector(".drop")?.addEventListener("click", () => main.querySelector("input").click());
  takeDrop = (file, target) => {
    const picker = target.closest(".field")?.querySelector(".picker") ?? main;
    return picker && take(picker, file);
  };
}

// Unless a form has a use for it, a dropped file is a word list.
let takeDrop = () => null;
const addWordList = (file) =>
  upload(file).then(({ key }) => location.assign(`/tasks/check?lexicon=${key}#run`), (error) => alert(error.message));
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  takeDrop(file, event.target) ?? addWordList(file);
});

function choose(select, { key, label }) {
  if (![...select.options].some((option) => option.value === key)) {
    select.add(new Option(label, key), select.querySelector("optgroup"));
  }
  select.value = key;
  select.dispatchEvent(new Event("input", { bubbles: true }));
}

function refresh(form) {
  for (const part of form.querySelectorAll("[data-when]")) {
    const [name, ...values] = JSON.parse(part.dataset.when);
    part.hidden = !values.includes(form.elements.namedItem(name).value);
    for (const control of part.querySelectorAll("[required]")) control.disabled = part.hidden;
  }
}

function restoreDraft(form) {
  const draft = location.hash === "#run" ? null : JSON.parse(sessionStorage.getItem(draftKey));
  if (!draft) return;
  for (const control of form.querySelectorAll("[name]")) {
    const values = draft[control.name] ?? [];
    // The menu of sheets is filled later, by the server.
    if (control.name === "sheet" && values[0] && control.value !== values[0]) control.add(new Option(values[0], values[0]));
    if (control.options && values[0] && ![...control.options].some(({ value }) => value === values[0])) {
      control.add(Object.assign(new Option("Choose again…", values[0]), { className: "absent" }));
    }
    if (control.type === "checkbox") control.checked = values.includes(control.value);
    else control.value = values[0] ?? "";
  }
  // A ticked model that is gone keeps a box, so that the others do not run without it.
  for (const group of form.querySelectorAll("fieldset:has([name])")) {
    const boxes = [...group.querySelectorAll("[name]")];
    for (const value of (draft[boxes[0].name] ?? []).filter((each) => !boxes.some((box) => box.value === each))) {
      const box = Object.assign(boxes[0].cloneNode(), { value, className: "absent", defaultChecked: false, checked: true });
      group.appendChild(document.createElement("label")).append(box, " No longer here");
    }
  }
}
