// @ts-check
// Gathers the files that the user drops or picks, each with its name from the folder that was chosen.

import { h } from '../dom.js';

/** @typedef {{ name: string, file: File }} Chosen */

/** The server passes over such names too, but a folder's .git would first have to be sent. @param {string} name */
const isHidden = (name) => name.startsWith('.');

/**
 * Returns a button that opens the system's chooser.
 * @param {string} id
 * @param {string | undefined} text
 * @param {(files: Chosen[]) => void} take
 * @param {boolean} [folder]
 */
export function picker(id, text, take, folder = false) {
  const input = h('input', { id: `${id}-input`, type: 'file', hidden: true, multiple: true, webkitdirectory: folder });
  input.addEventListener('change', () => {
    const files = [.../** @type {FileList} */ (input.files)].map((file) => ({ name: file.webkitRelativePath || file.name, file }));
    input.value = ''; // so that the same choice counts again
    take(files.filter(({ name }) => !name.split('/').slice(1).some(isHidden)));
  });
  return h('span', {}, h('button.change', { id, onclick: () => input.click() }, text), input);
}

/**
 * @param {FileSystemEntry} entry
 * @param {string} name
 * @returns {Promise<Chosen[]>}
 */
async function filesUnder(entry, name) {
  if (entry.isFile) return [{ name, file: await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject)) }];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) { // a reader gives a hundred at a time
    const batch = /** @type {FileSystemEntry[]} */ (await new Promise((resolve, reject) => reader.readEntries(resolve, reject)));
    if (batch.length === 0) return found.flat(2);
    found.push(await Promise.all(batch.filter((child) => !isHidden(child.name)).map((child) => filesUnder(child, `${name}/${child.name}`))));
  }
}

/** A drop can be read only while its event lasts, so nothing is awaited before this. @param {DataTransfer} drop */
export async function droppedFiles(drop) {
  const lists = [...drop.items].filter((item) => item.kind === 'file').map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = /** @type {File} */ (item.getAsFile());
    return entry?.isDirectory ? filesUnder(entry, entry.name) : [{ name: file.name, file }];
  });
  return (await Promise.all(lists)).flat();
}

/** The browser reads each file as it sends it. @param {Chosen[]} files */
export function formOf(files) {
  const form = new FormData();
  for (const { name, file } of files) form.append(encodeURIComponent(name.toWellFormed()), file, 'file');
  return form;
}
