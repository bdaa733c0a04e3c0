// Runs inside Gradio's HTML component, which provides `element`, `props`, `watch` and `trigger`.
// Gradio finds a component's events by their names in this script: "branch", "group" and "tool".
const plain = (value) => JSON.parse(JSON.stringify(value ?? null));
const address = (path, fields = {}) => `viewer/${path}?${new URLSearchParams(fields)}`;

async function ask(url, body) {
  const posted = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(url, posted).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!response?.ok) throw new Error(answer?.error ?? "The server did not answer. Try again.");
  return answer;
}

const host = {
  tools: plain(props.tools),
  act: (kind, request) => trigger(kind, { request }),
  review: (review) => ask(address("reviews"), review),
  downloads: ({ id }) => [
    ["HTML", address("trace.html", { id })],
    ["JSON", address("trace.json", { id })],
  ],
  page: ({ id }) => ask(address("run/page", { id })),
  reviewsAddress: address("run/reviews.zip"),
};
ToolSciVer.plotly.address = "viewer/plotly.js";
const browser = props.shows_run && new ToolSciVer.RunBrowser(host);
const workbench = browser
  ? browser.workbench
  : new ToolSciVer.Workbench(host, "Add evidence and a claim, or open an example. Each step appears here.");

// Beside the element, since Gradio draws that again whenever the value changes.
element.after((browser || workbench).root);
watch("value", () => props.value && workbench.show(plain(props.value)));
workbench.render();
if (browser)
  ask(address("run")).then(
    (listing) => browser.show(listing),
    (error) => browser.fail(error),
  );
