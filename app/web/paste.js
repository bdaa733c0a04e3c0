// Gradio's file box takes no pasted image, so hand it to the box's own file input.
document.addEventListener("paste", (event) => {
  const { files, types } = event.clipboardData;
  const input = document.querySelector("#files input[type=file]");
  // Office programs copy text together with a picture of it; in a text box the text is meant.
  if (!input || !files.length || (types.includes("text/plain") && event.target.matches("textarea, input"))) return;
  event.preventDefault();
  const transfer = new DataTransfer();
  [...files].forEach((file, index) => {
    const name = `pasted-${Date.now() + index}-${file.name}`;
    transfer.items.add(new File([file], name, { type: file.type }));
  });
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});
