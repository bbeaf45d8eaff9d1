// Sends chosen or dropped files with a progress bar, then opens their preview.
import { byId, csrfToken, toast } from "./dom.js";

const FILES_AT_A_TIME = 200;
const MOST_BYTES = 1e9;
const form = byId("upload");
const bar = form.querySelector("progress");
const invitation = byId("upload-state").textContent;

/** Each is [path, file]. Folders such as .git are not entered. */
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath, await new Promise((resolve, reject) => entry.file(resolve, reject))]];
  const reader = entry.createReader();
  const found = [];
  for (;;) {
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return found.flat();
    found.push(...(await Promise.all(some.filter(({ isFile, name }) => isFile || name[0] !== ".").map(filesIn))));
  }
}

// fetch reports no progress while it sends.
function post(body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open("POST", form.action);
    request.setRequestHeader("Accept", "application/json");
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onerror = () => reject(new Error("The server is not answering, or a file could not be read."));
    request.onload = () => {
      if (request.response?.url) resolve(request.response);
      else reject(new Error(request.response?.problem ?? "The server refused. Reload the page."));
    };
    request.send(body);
  });
}

const sizeOf = (files) => files.reduce((sum, [, file]) => sum + file.size, 0);

async function send(files) {
  if (files.length === 0) throw new Error("There are no files in that.");
  if (sizeOf(files) > MOST_BYTES) throw new Error("An upload can be 1 GB at most. Split it, or use ieweb import.");
  Object.assign(bar, { hidden: false, value: 0, max: sizeOf(files) || 1 });
  byId("upload-state").textContent =
    `Uploading ${files.length.toLocaleString("en")} file${files.length > 1 ? "s" : ""}…`;
  let answer;
  for (let first = 0; first < files.length; first += FILES_AT_A_TIME) {
    const [some, body, sent] = [files.slice(first, first + FILES_AT_A_TIME), new FormData(), bar.value];
    if (answer) body.append("upload", answer.upload);
    for (const [path, file] of some) {
      body.append("paths", path);
      body.append("files", file);
    }
    answer = await post(body, (share) => Object.assign(bar, { value: sent + share * sizeOf(some) }));
  }
  byId("upload-state").textContent = "Reading the first documents…";
  location.assign(answer.url);
}

async function upload(finding) {
  if (!bar.hidden) return;
  try {
    await send(await finding);
  } catch (error) {
    toast(`Not uploaded. ${error.message}`);
    byId("upload-state").textContent = invitation;
    bar.hidden = true;
    form.reset();
  }
}

form.addEventListener("change", ({ target }) => {
  const files = [...target.files].map((file) => [file.webkitRelativePath || file.name, file]);
  upload(files.filter(([path]) => !/\/\.[^/]*\//.test(path)));
});

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});

document.addEventListener("dragleave", ({ relatedTarget }) => {
  if (!relatedTarget) document.body.classList.remove("dragging");
});

document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  // The items are gone once this handler returns.
  const found = [...event.dataTransfer.items]
    .filter(({ kind }) => kind === "file")
    .map((item) => [item.webkitGetAsEntry(), item.getAsFile()])
    .map(([entry, file]) => (entry?.isDirectory ? filesIn(entry) : [[file.name, file]]));
  upload(Promise.all(found).then((groups) => groups.flat()));
});
