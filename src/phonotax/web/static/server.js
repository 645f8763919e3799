// Requests to phonotax. A refusal becomes an Error with a message for the user.

export async function ask(url, options = {}) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("phonotax has stopped. Start it again with: phonotax serve");
  });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  throw new Error(answer.error ?? "phonotax has a bug here. The window where it was started has the details.");
}

export function post(url, values = {}) {
  const headers = { "Content-Type": "application/json" };
  return ask(url, { method: "POST", headers, body: JSON.stringify(values) });
}

export async function upload(file) {
  const { uploadBytes, tooLarge } = document.body.dataset;
  if (file.size > Number(uploadBytes)) throw new Error(`${file.name} is too large. ${tooLarge}`);
  return ask(`/files?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
}

export function valuesOf(form) {
  const data = new FormData(form);
  return Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name)]));
}
