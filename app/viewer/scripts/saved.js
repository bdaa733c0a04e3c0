// The host of a saved page or an exported site, where there is no server to ask.

const arrived = new Map();

// Each of a site's data files calls this.
function loaded(name, bundle) {
  arrived.set(name, bundle);
}

function showSaved(main, { listing, bundle }) {
  document.body.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
  const host = {
    downloads: ({ file }) => (file ? [["JSON", file]] : []),
    page: async ({ page }) => arrived.get(page) ?? loadScript(page).then(() => arrived.get(page)),
  };
  const viewer = listing ? new RunBrowser(host) : new Workbench(host);
  main.append(viewer.root);
  viewer.show(listing ?? bundle);
}
