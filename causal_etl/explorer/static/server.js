// Asking the server. A failure's message is a sentence for the reader.

export const root = document.documentElement.dataset.root;

export async function ask(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server cannot be reached. Check your connection.");
  });
  const text = await response.text();
  if (response.ok) return text;
  const ours = response.headers.get("Content-Type")?.startsWith("text/plain"); // and not a proxy's error page
  throw Object.assign(new Error(ours ? text : `The server failed with status ${response.status}.`), { status: response.status });
}

export async function post(path, body) {
  const headers = { "Content-Type": "application/json", "X-Requested-With": "explorer" };
  return JSON.parse(await ask(root + path, { method: "POST", headers, body: JSON.stringify(body) }));
}

// A form's fields that are not blank.
export const queryOf = (form) => new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim()));
