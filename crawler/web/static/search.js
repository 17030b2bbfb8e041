// Search for the static site, over the files that crawler/exports/site_search.py writes.
"use strict";

const RESULTS_AT_ONCE = 20;
const ADDRESS = /^(https?:\/\/|www\.|[\w.-]+\.[a-z]{2,}(:\d+)?\/|\d+(\.\d+){3}[:\/])\S*$/i;
const ENGLISH_ENDING = /(ies|ied|ing|es|ed|ly|s|y|e)$/;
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
  const marks = new RegExp([...Object.keys(index.spellings), index.accents].join("|"), "g");
  const folded = query.normalize("NFKD").toLowerCase().replace(marks, (it) => index.spellings[it] ?? "").normalize("NFKC");
  const runs = (folded.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).flatMap((run) => run.split(UNSPACED));
  return runs.filter(Boolean).flatMap((run) => {
    const letters = [...run];
    return UNSPACED.test(run) && letters.length > 1 ? letters.slice(1).map((next, at) => letters[at] + next) : [run];
  });
}

async function postingsOf(word, index) {
  const number = index.firsts.findLastIndex((other) => other <= word);
  return number < 0 ? undefined : (await load(`words-${number}`)).find(([other]) => other === word)?.[1];
}

// What the stem of a word that no entry has may be. The index has every stem as a word.
function guesses(word) {
  if (word.length < 4) return [];
  if (!/^[a-z]+$/.test(word)) return [1, 2, 3].map((cut) => word.slice(0, -cut)).filter((it) => it.length > 2);
  const root = word.replace(ENGLISH_ENDING, (ending) => (/^(ie|y)/.test(ending) ? "i" : ""));
  const singular = word.replace(/s$/, "");
  return [singular, `${root}e`, root, root.replace(/(.)\1$/, "$1")].filter((it) => it.length > 2);
}

// For each entry with a form of this word: 0 if its title has the word, 1 if another form, or else 2; and the title's length.
async function matchesOf(word, index) {
  for (const form of [word, ...(word.startsWith("@") ? [] : guesses(word))]) {
    const postings = await postingsOf(form, index);
    if (!postings) continue;
    return new Map(postings.map((posting) => {
      const rest = Math.floor(posting / 3);
      return [Math.floor(rest / index.longTitle), [Math.max(posting % 3, form === word ? 0 : 1), rest % index.longTitle]];
    }));
  }
  return new Map();
}

// Titles with the words as typed come first, then those with any form of them, and of each kind the shortest.
async function find(query, index) {
  const typed = ADDRESS.test(query) ? [`@${query.toLowerCase().replace(/^(https?:\/\/)?(www\.)?|\/*(#.*)?$/g, "")}`] : wordsOf(query, index);
  const telling = typed.filter((word) => !index.stopWords.includes(word));
  const all = await Promise.all([...new Set(telling.length ? telling : typed)].map((word) => matchesOf(word, index)));
  const ranked = [...(all[0] ?? [])]
    .filter(([number]) => all.every((matches) => matches.has(number)))
    .map(([number, [, length]]) => {
      const kind = Math.max(...all.map((matches) => matches.get(number)[0]));
      return [number, kind, kind === 2 ? 0 : length === typed.length ? -1 : length];
    });
  return ranked.sort((a, b) => a[1] - b[1] || a[2] - b[2] || a[0] - b[0]).map(([number]) => number);
}

async function entryFor(number, index) {
  const rows = await load(`entries-${Math.floor(number / index.entriesAFile)}`);
  const [url, title, description, source, published, category] = rows[number % index.entriesAFile];
  const [trail, address] = index.categories[category];
  const entry = document.querySelector("template").content.firstElementChild.cloneNode(true);
  Object.assign(entry.querySelector("h3 a"), { href: url, textContent: title });
  Object.assign(entry.querySelector(".source a"), { href: address, textContent: trail });
  entry.querySelector("h3 + p").textContent = description;
  entry.querySelector(".source bdi").textContent = source;
  published ? (entry.querySelector("time").textContent = published) : entry.querySelector("time").remove();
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
