// Runs inside Gradio's HTML component, which provides `element`, `props` and `watch`.
const viewer = new TraceViewer();
const update = () => {
  // Gradio redraws its template when the value changes, so the viewer is put back each time.
  element.querySelector(".viewer-slot").append(viewer.root);
  viewer.show(props.value ? JSON.parse(JSON.stringify(props.value)) : null);
};
watch("value", update);
update();

// Gradio's file box takes no pasted image, so hand it to the box's own file input.
document.addEventListener("paste", (event) => {
  const { files, types } = event.clipboardData;
  // Office programs copy text together with a picture of it; in a text box the text is meant.
  if (!files.length || (types.includes("text/plain") && event.target.matches("textarea, input"))) return;
  event.preventDefault();
  const transfer = new DataTransfer();
  [...files].forEach((file, index) => {
    const name = `pasted-${Date.now() + index}-${file.name}`;
    transfer.items.add(new File([file], name, { type: file.type }));
  });
  const input = document.querySelector("#files input[type=file]");
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});
