'use strict';
// Every text of the user's goes into the page as a text node, never as markup.
const data = JSON.parse(document.getElementById('data').textContent);
const byId = id => document.getElementById(id);
const filters = byId('filters').elements;
const PAGE_SIZE = 200;
const TOKEN = /(\/\/.*|\/\*.*?\*\/)|("(?:\\.|[^"\\])*"|\b\d[\w.]*)|(#\s*\w+|\b(?:__\w+__|if|else|for|while|do|return|const|constexpr|static|template|typename|auto|void|bool|char|short|int|long|unsigned|float|double|struct)\b)/g;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function highlighted(code) {
  const nodes = [];
  let done = 0;
  for (const token of code.matchAll(TOKEN)) {
    const kind = token[1] ? 'comment' : token[2] ? 'literal' : 'keyword';
    nodes.push(code.slice(done, token.index), element('span', kind, token[0]));
    done = token.index + token[0].length;
  }
  return [...nodes, code.slice(done)];
}

function sourceOf({line, parts}) {
  const numbered = () => element('span', 'number', String(line++));
  const block = element('pre', 'source', numbered());
  parts.forEach((part, index) => part.split(/\r\n?|\n/).forEach((code, at) => {
    if (at > 0) block.append('\n', numbered());
    block.append(element(index === 1 ? 'mark' : 'span', '', ...highlighted(code)));
  }));
  return block;
}

function diffOf(text) {
  const kinds = {'+': 'added', '-': 'removed'};
  return element('pre', 'diff', ...text.trimEnd().split('\n').map(line => element('div', kinds[line[0]] ?? '', line)));
}

function waveOf({lanes, cellName}) {
  const count = Math.max(cellName === 'bank' ? 32 : 0, ...lanes.map(([, cell]) => cell + 1));
  const cells = Array.from({length: count}, (_, index) => element('div', 'cell', element('b', '', String(index))));
  for (const [lane, cell, isWasteful] of lanes)
    cells[cell].append(element('span', isWasteful ? 'lane wasteful' : 'lane', String(lane)));
  const meaning = cellName === 'bank' ? 'Red lanes collide.' : 'Red lanes fetch a segment more than the data needs.';
  return [element('h3', '', `The wave's lanes, under the ${cellName} that each touches. ${meaning}`), element('div', 'wave', ...cells)];
}

function raceOf({earlier, later, missing}) {
  const step = (side, place) => element('div', `step ${place}`, element('span', 'place', `line ${side.line}: `), side.deed);
  return [element('h3', '', 'The two threads, with time running down. Nothing keeps them in this order.'),
          element('div', 'race', element('b', '', earlier.thread), element('b', '', later.thread), step(earlier, 'earlier'),
                  element('div', 'missing', `missing: ${missing}`), step(later, 'later'))];
}

function loopsOf(finding) {
  const loops = data.functions.find(it => it.file === finding.file && it.function === finding.function)?.loops ?? [];
  const lines = loops.map(it => `${'  '.repeat(Math.max(it.depth - 1, 0))}line ${it.line}: ${it.head}, trips: ${it.trips}`);
  return lines.length ? [element('h3', '', `Loops of ${finding.function}`), element('pre', 'loops', lines.join('\n'))] : [];
}

function bodyOf(finding) {
  const body = element('div', 'body', sourceOf(finding.excerpt));
  for (const note of finding.notes) {
    // The whole wave is drawn below.
    const message = finding.lanes.length ? note.message.split(':\n')[0] : note.message;
    const place = note.file === finding.file ? `line ${note.line}` : `${note.file}:${note.line}`;
    body.append(element('div', '', element('span', 'place', `${place}: `), message));
  }
  if (finding.lanes.length) body.append(...waveOf(finding));
  if (finding.race) body.append(...raceOf(finding.race));
  if (finding.fix) body.append(element('h3', '', finding.fix.offer), diffOf(finding.fix.diff));
  if (finding.measured) body.append(element('h3', '', 'Measured'), element('pre', 'prose', finding.measured));
  body.append(...loopsOf(finding));
  return body;
}

function rowOf(finding) {
  const label = finding.rank ? `#${finding.rank} warning` : finding.severity;
  const row = element('details', 'finding', element('summary', '',
      element('span', finding.severity, label), element('span', 'place', `line ${finding.line}`),
      element('span', '', finding.message), element('span', 'check', finding.check)));
  row.addEventListener('toggle', () => row.append(bodyOf(finding)), {once: true});
  return row;
}

/** A kernel comes where its best-ranked finding does. */
function groupedByKernel(findings) {
  const kernels = new Map();
  for (const finding of findings.toSorted((a, b) => (a.rank || 1e9) - (b.rank || 1e9))) {
    const key = `${finding.file}\n${finding.kernel}`;
    if (!kernels.has(key)) kernels.set(key, []);
    kernels.get(key).push(finding);
  }
  return [...kernels.values()].flat();
}

function headingOf(finding) {
  const share = finding.rank && !finding.isBug ? `; the first wastes about ${Math.max(Math.round(100 * finding.waste), 1)}% of it` : '';
  return element('h2', '', finding.kernel, ' ', element('span', 'place', finding.file + share));
}

let wanted = [];
let shown = 0;

function showMore() {
  for (const end = Math.min(shown + PAGE_SIZE, wanted.length); shown < end; ++shown) {
    const [previous, finding] = [wanted[shown - 1], wanted[shown]];
    if (previous?.kernel !== finding.kernel || previous.file !== finding.file) byId('kernels').append(headingOf(finding));
    byId('kernels').append(rowOf(finding));
  }
  byId('more').hidden = shown === wanted.length;
}

function applyFilters() {
  const passes = finding => ['severity', 'check', 'file'].every(key => ['', finding[key]].includes(filters[key].value));
  wanted = groupedByKernel(data.findings.filter(passes));
  shown = 0;
  byId('count').value = `${wanted.length} of ${data.findings.length} findings`;
  byId('kernels').replaceChildren();
  showMore();
  byId('kernels').querySelector('details')?.setAttribute('open', '');
}

function moveFocus(step) {
  const rows = [...byId('kernels').querySelectorAll('summary')];
  const next = rows.indexOf(document.activeElement) + step;
  if (next >= rows.length - 1) showMore();
  rows[Math.min(Math.max(next, 0), rows.length - 1)]?.focus();
}

function showResources() {
  const columns = {target: 'Target', vector_registers: 'Registers', spilled_registers: 'Spills', scratch_bytes: 'Scratch',
                   shared_bytes: 'Shared', occupancy: 'Occupancy', limited_by: 'Limited by', compiler: 'Compiler'};
  const row = (tag, cells) => element('tr', '', ...cells.map(cell => element(tag, '', String(cell ?? ''))));
  const table = byId('resources').querySelector('table');
  table.append(row('th', ['Kernel', ...Object.values(columns), 'Next step']));
  for (const it of data.resources)
    table.append(row('td', [it.instantiation ?? it.name, ...Object.keys(columns).map(key => it[key]), it.reason ?? it.next_step]));
}

byId('summary').textContent = data.summary;
for (const key of ['severity', 'check', 'file']) {
  filters[key].add(new Option('all', ''));
  for (const value of [...new Set(data.findings.map(it => it[key]))].sort()) filters[key].add(new Option(value, value));
}
byId('unseen').hidden = data.unseen.length === 0;
byId('unseen').querySelector('summary').textContent = `Not seen: ${data.unseen.length} skipped functions, gaps or errors`;
for (const text of data.unseen) byId('unseen').querySelector('ul').append(element('li', '', text));
byId('resources').hidden = data.resources.length === 0;
byId('resources').addEventListener('toggle', showResources, {once: true});
byId('filters').addEventListener('change', applyFilters);
byId('more').addEventListener('click', showMore);
document.addEventListener('keydown', event => {
  const action = {j: () => moveFocus(1), k: () => moveFocus(-1), '/': () => filters.severity.focus()}[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
applyFilters();
