/**
 * Filters contracts, and keeps the filter and the open contract and trial in the address, as in
 * `#q=refund&show=bad&contract=ID&trial=2`. Kept as text, which bundling cannot change.
 */
export const SCRIPT = `
const [search, show, count] = ['search', 'show', 'count'].map((id) => document.getElementById(id));
const rows = [...document.querySelectorAll('.contract')];
const fold = (text) => text.normalize('NFKC').toLowerCase();

// The page's own words, such as "Trials passed", are in every row, and are left out.
const SEARCHED = '.name, :scope > summary .badge, .place, code, .text, .call b';
const texts = new Map();
function textOf(row) {
  if (!texts.has(row)) {
    const parts = [...row.querySelectorAll(SEARCHED)].map((part) => part.textContent);
    texts.set(row, fold([row.dataset.words, ...new Set(parts)].join('\\n')));
  }
  return texts.get(row);
}

// A place is meant whole: line 1 is not line 14.
const holds = (text, word) =>
  /\\D:\\d+$/.test(word) ? text.split(word).slice(1).some((rest) => !/^\\d/.test(rest)) : text.includes(word);

function filter() {
  // As a phrase where any contract holds it, or "order 12" would find every 12.
  const phrase = fold(search.value).trim();
  const isFound = phrase && rows.some((row) => holds(textOf(row), phrase));
  const words = isFound ? [phrase] : phrase.split(' ').filter(Boolean);
  let shown = 0;
  for (const row of rows) {
    const inGroup = row.dataset.groups.split(' ').includes(show.value);
    row.hidden = !(inGroup && words.every((word) => holds(textOf(row), word)));
    if (!row.hidden) shown++;
  }
  count.textContent = shown + ' of ' + rows.length + ' shown';
}

function remember(method, opened) {
  const state = { q: search.value, show: show.value === 'all' ? '' : show.value, ...opened };
  history[method](null, '', '#' + new URLSearchParams(Object.entries(state).filter(([, value]) => value)));
}

// Back undoes a whole search, not one letter of it.
let typing = false;

function follow() {
  const state = new URLSearchParams(location.hash.slice(1));
  typing = false;
  search.value = state.get('q') ?? '';
  show.value = state.get('show');
  if (!show.value) show.value = 'all';
  filter();
  const row = rows.find((each) => each.dataset.id === state.get('contract'));
  const trial = [...(row?.querySelectorAll('.trial') ?? [])].find((each) => each.dataset.trial === state.get('trial'));
  for (const each of [row, trial]) if (each) each.open = true;
  const isFiltered = search.value || show.value !== 'all';
  (trial ?? row ?? (isFiltered ? document.getElementById('contracts') : null))?.scrollIntoView();
}

search.addEventListener('input', () => {
  filter();
  remember(typing ? 'replaceState' : 'pushState');
  typing = true;
});
search.addEventListener('blur', () => (typing = false));
show.addEventListener('change', () => {
  filter();
  remember('pushState');
});
document.addEventListener('click', (event) => {
  if (event.target.closest('a')?.hash === location.hash) follow();
  const toggled = event.target.closest('.contract summary')?.parentElement;
  if (!toggled) return;
  // The click has not yet opened or closed it.
  const row = toggled.closest('.contract');
  const contract = toggled === row && row.open ? '' : row.dataset.id;
  remember('replaceState', { contract, trial: toggled.open ? '' : toggled.dataset.trial });
});
document.addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
addEventListener('hashchange', follow);
document.querySelector('.controls').hidden = false;
follow();
`;
