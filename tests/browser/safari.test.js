// Holds the scripts and styles to what MDN's browser data says that Safari 13 on an iPad has.
// ESLint and the type checker hold the language itself to ES2019.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import postcss from "postcss";
import ts from "typescript";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");
const ASSETS = fileURLToPath(new URL("../../src/http/assets/", import.meta.url));
/** iPadOS 13's last version, which every iPad that has 13 can have. */
const VERSION = 13.4;

/** They serve a mouse, or set the paper's size. An iPad passes over them and loses nothing. */
const HARMLESS = /^(cursor:|DragEvent\.|@page$|size$)/;

const assets = (ending) => readdirSync(ASSETS).filter((name) => name.endsWith(ending)).map((name) => ASSETS + name);

/** `name` is the one that it goes by, where that may be a prefixed one. */
function isLacking(feature, name = "") {
  if (!feature?.__compat) return false;
  const isOn = ({ version_added, version_removed, flags, prefix, alternative_name }) =>
    parseFloat(String(version_added).replace("≤", "")) <= VERSION && !(parseFloat(version_removed) <= VERSION) && !flags &&
    name.startsWith(prefix ?? "") && !alternative_name;
  return ![feature.__compat.support.safari_ios].flat().some(isOn);
}

function lackingInStyles(css) {
  const lacking = [];
  const check = (feature, name) => isLacking(feature, name) && lacking.push(name);
  postcss.parse(css).walk((node) => {
    if (node.type === "atrule") check(data.css["at-rules"][node.name], `@${node.name}`);
    if (node.type === "rule") for (const [, name] of node.selector.matchAll(/:([a-z][a-z-]*)/g)) check(data.css.selectors[name], `:${name}`);
    if (node.type !== "decl") return;
    const property = data.css.properties[node.prop];
    check(property, node.prop);
    for (const [word] of node.value.matchAll(/[a-z][a-z-]+/g)) check(property?.[word], `${node.prop}: ${word}`);
    for (const [, name] of node.value.matchAll(/([a-z-]+)\(/g)) check(data.css.types[name], `${name}()`);
    const isOfAGrid = node.parent.some((other) => other.prop === "columns" || (other.prop === "display" && other.value === "grid"));
    if (/^(row-|column-)?gap$/.test(node.prop) && !isOfAGrid) check(data.css.properties.gap.flex_context, "gap outside a grid");
  });
  return lacking;
}

function lackingInScripts(files, sample) {
  const options = { allowJs: true, strict: true, target: ts.ScriptTarget.ESNext, types: [] };
  const host = ts.createCompilerHost(options);
  const read = host.readFile;
  host.readFile = (name) => (name === "sample.js" ? sample : read(name));
  const program = ts.createProgram(files, options, host);
  const checker = program.getTypeChecker();
  const withBases = (type) => [type, ...(type.isUnion() ? type.types : type.getBaseTypes() ?? []).flatMap(withBases)];
  const lacking = [];
  function visit(node) {
    if (ts.isPropertyAccessExpression(node)) {
      for (const { symbol } of withBases(checker.getApparentType(checker.getTypeAtLocation(node.expression)))) {
        const owner = data.api[symbol?.name] ?? data.javascript.builtins[symbol?.name];
        if (isLacking(owner?.[node.name.text])) lacking.push(`${symbol.name}.${node.name.text}`);
      }
    } else if (ts.isIdentifier(node) && checker.getSymbolAtLocation(node)?.valueDeclaration?.getSourceFile().isDeclarationFile) {
      const isGlobal = !ts.isPropertyAccessExpression(node.parent) || node.parent.expression === node;
      if (isGlobal && isLacking(data.api[node.text] ?? data.api.Window[node.text])) lacking.push(node.text);
    }
    ts.forEachChild(node, visit);
  }
  for (const file of files) visit(program.getSourceFile(file));
  return lacking;
}

test("the check knows what Safari 13 lacks", () => {
  const styles = "a:has(b) { display: flex; gap: 1px; inset: 0; overflow-wrap: anywhere; } i { display: grid; gap: 0; }";
  assert.deepEqual(lackingInStyles(styles), [":has", "gap outside a grid", "inset", "overflow-wrap: anywhere"]);
  const script = "addEventListener('submit', (event) => document.body.replaceChildren(structuredClone([event.submitter].at(0))));";
  assert.deepEqual(lackingInScripts(["sample.js"], script), ["Element.replaceChildren", "structuredClone", "Array.at", "SubmitEvent.submitter"]);
});

test("the styles use nothing that it lacks", () => {
  const lacking = assets(".css").flatMap((file) => lackingInStyles(readFileSync(file, "utf8")));
  assert.deepEqual(lacking.filter((name) => !HARMLESS.test(name)), []);
});

test("nor do the scripts", () => {
  assert.deepEqual(lackingInScripts(assets(".js")).filter((name) => !HARMLESS.test(name)), []);
});
