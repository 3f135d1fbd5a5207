// Inserting and removing the rows of a club's own tables.
import { all, boxes, targetOf } from "./dom.js";

const ROWS = "[data-rows] tbody tr";

/** @param {HTMLElement} row */
function insertBelow(row) {
  const blank = /** @type {HTMLElement} */ (row.cloneNode(true));
  for (const box of boxes("input", blank)) {
    if (box.type === "checkbox") box.checked = false;
    else box.value = "";
  }
  row.after(blank);
  renumber(rowsBeside(row));
  return blank;
}

/**
 * With itself.
 * @param {HTMLElement} row
 */
function rowsBeside(row) {
  return all("tr", row.parentElement || row);
}

/** @param {HTMLElement[]} rows */
function renumber(rows) {
  for (const [index, row] of rows.entries()) {
    for (const box of boxes("input", row)) box.name = box.name.replace(/\d+/, `${index}`);
    for (const control of all("[aria-label]", row)) {
      control.setAttribute("aria-label", (control.getAttribute("aria-label") || "").replace(/\d+$/, `${index + 1}`));
    }
  }
}

document.addEventListener("click", (event) => {
  const row = targetOf(event, ROWS);
  const others = row ? rowsBeside(row).filter((other) => other !== row) : [];
  if (row && targetOf(event, "[data-insert-row]")) {
    boxes("input", insertBelow(row))[0].focus();
  } else if (row && targetOf(event, "[data-remove-row]") && others.length > 0) {
    row.remove();
    renumber(others);
    // The preview follows typing.
    boxes("input", others[0])[0].dispatchEvent(new Event("input", { bubbles: true }));
  }
});

// There is always a blank row at the foot.
document.addEventListener("input", (event) => {
  const row = targetOf(event, `${ROWS}:last-child`);
  if (row) insertBelow(row);
});
