// Wires up whichever parts this view has.
import { acceptFiles, prepareTask } from "./forms.js";
import { prepareKeyboard } from "./keyboard.js";
import { prepareLiveWord } from "./live.js";
import { prepareResult } from "./results.js";
import { post } from "./server.js";
import { showState } from "./state.js";

// Nothing can be typed or pressed before its script is there.
document.body.classList.add("ready");
document.querySelectorAll("form").forEach(acceptFiles);
const parts = { keyboard: prepareKeyboard, task: prepareTask, live: prepareLiveWord, result: prepareResult };
for (const [id, prepare] of Object.entries(parts)) {
  const element = document.getElementById(id);
  if (element) prepare(element);
}
document.querySelectorAll("form").forEach(showState);

document.addEventListener("click", async ({ target }) => {
  if (target.id === "menu-button") {
    target.ariaExpanded = String(target.ariaExpanded !== "true");
  } else if (target.matches(".copy")) {
    getSelection().selectAllChildren(target.previousElementSibling);
    await navigator.clipboard.writeText(target.previousElementSibling.textContent);
    target.textContent = "Copied";
  } else if (target.dataset.post) {
    const { post: address, confirm: question, then } = target.dataset;
    if (question && !confirm(question)) return;
    await post(address).then(({ url }) => location.replace(then ?? url), (error) => alert(error.message));
  }
});
