// Search for the static site, over the files that crawler/exports/site_search.py writes.
"use strict";

const RESULTS_AT_ONCE = 20;
const SHORTEST_PREFIX = 3; // shorter words match only themselves
const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)/u;

const edition = document.currentScript.dataset.edition; // keeps a cache from mixing two exports
const pieces = new Map();
const arrivals = new Map();

function load(name) {
  if (!pieces.has(name)) {
    pieces.set(name, new Promise((resolve, reject) => {
      arrivals.set(name, resolve);
      const script = { src: `search/${name}.js?${edition}`, onerror: reject };
      document.head.append(Object.assign(document.createElement("script"), script));
    }));
  }
  return pieces.get(name);
}

function loaded(name, data) {
  arrivals.get(name)(data);
}

// The words of a query, as the index spells them. Scripts without spaces give pairs of characters.
function wordsOf(query, index) {
  const folded = query.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().normalize("NFKC");
  const runs = (folded.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).flatMap((run) => run.split(UNSPACED));
  const words = runs.filter(Boolean).flatMap((run) => {
    const letters = [...run];
    return UNSPACED.test(run) && letters.length > 1 ? letters.slice(1).map((next, at) => letters[at] + next) : [run];
  });
  const telling = words.filter((word) => !index.stopWords.includes(word));
  return [...new Set(telling.length ? telling : words)];
}

// A score for each entry that has this word, its singular, or a word that starts with either.
async function scoresFor(word, index) {
  const start = word.replace(/(?<=.{3})(ies|(?<=[sxo]|[cs]h)es|(?<!s)s)$/, "");
  const matches = (other) => (start.length < SHORTEST_PREFIX ? other === start : other.startsWith(start));
  const first = index.firsts.findLastIndex((other) => other <= start);
  const numbers = [...index.firsts.keys()].filter((at) => at === first || matches(index.firsts[at]));
  const scores = new Map();
  for (const [other, postings] of (await Promise.all(numbers.map((at) => load(`words-${at}`)))).flat()) {
    if (!matches(other)) continue;
    const closeness = other === word || other === start ? 2 : 1;
    for (const posting of postings) {
      const score = closeness * (posting & 1 ? 3 : 1);
      scores.set(posting >> 1, Math.max(score, scores.get(posting >> 1) ?? 0));
    }
  }
  return scores;
}

async function find(query, index) {
  const all = await Promise.all(wordsOf(query, index).map((word) => scoresFor(word, index)));
  return [...(all[0]?.keys() ?? [])]
    .filter((number) => all.every((scores) => scores.has(number)))
    .map((number) => [number, all.reduce((sum, scores) => sum + scores.get(number), 0)])
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .map(([number]) => number);
}

async function entryFor(number, index) {
  const rows = await load(`entries-${Math.floor(number / index.entriesAFile)}`);
  const [url, title, description, host, category] = rows[number % index.entriesAFile];
  const [trail, address] = index.categories[category];
  const entry = document.querySelector("template").content.firstElementChild.cloneNode(true);
  Object.assign(entry.querySelector("h3 a"), { href: url, textContent: title });
  Object.assign(entry.querySelector(".source a"), { href: address, textContent: trail });
  entry.querySelector("h3 + p").textContent = description;
  entry.querySelector(".source span").textContent = host;
  return entry;
}

async function search(query) {
  const index = await load("index");
  const found = await find(query, index);
  const count = `${found.length.toLocaleString("en")} ${found.length === 1 ? "page" : "pages"}`;
  const summary = found.length ? `${count} for “${query}”` : `No page has all the words of “${query}”.`;
  const more = document.querySelector("#more");
  const showMore = async () => {
    const entries = await Promise.all(found.splice(0, RESULTS_AT_ONCE).map((number) => entryFor(number, index)));
    document.querySelector(".entries").append(...entries);
    more.hidden = !found.length;
    return entries;
  };
  more.onclick = async () => (await showMore())[0]?.querySelector("a").focus();
  await showMore();
  return summary;
}

const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
document.querySelector("[name=q]").value = query;
(query ? search(query) : Promise.resolve("Type a few words into the search box."))
  .catch(() => "The search index could not be loaded.")
  .then((summary) => (document.querySelector("[role=status]").textContent = summary));
