// The score of a word as it is typed. The address holds the word, so a reload keeps it.
import { followChoices } from "./choices.js";
import { offerSymbols } from "./keyboard.js";
import { post, valuesOf } from "./server.js";

const PAUSE_MS = 400;

export function prepareLiveWord(form) {
  const answer = document.getElementById("answer");
  let waiting = false;
  let pause;

  // One request at a time: whatever was typed meanwhile goes in the next.
  async function update() {
    if (waiting) return;
    waiting = true;
    const asked = query(form);
    try {
      const { html, symbols } = await post(form.action, valuesOf(form));
      answer.innerHTML = html;
      offerSymbols(symbols);
    } catch (error) {
      answer.replaceChildren(Object.assign(document.createElement("p"), { className: "error", textContent: error.message }));
    }
    answer.dataset.word = new URLSearchParams(asked).get("word");
    waiting = false;
    if (asked !== query(form)) update();
  }

  // A new address costs the browser more than an answer does, so it waits for a pause in the typing.
  const remember = () => history.replaceState(null, "", `/?${query(form)}`);
  form.addEventListener("input", () => {
    update();
    clearTimeout(pause);
    pause = setTimeout(remember, PAUSE_MS);
  });
  form.addEventListener("change", remember);
  form.addEventListener("submit", (event) => event.preventDefault());
  followChoices(form, update);
  form.elements.word.focus();
  form.elements.word.select();
  update();
}

function query(form) {
  return new URLSearchParams(new FormData(form)).toString();
}
