// The judge's controls. All that it knows of the game is `rules`, above.
const form = document.getElementById("judge-form");
const verdict = document.getElementById("verdict");
const words = document.getElementById("judge-words").content;
const felt = form.querySelector(".felt");
const emptyPlaces = [...felt.children].map((place) => place.cloneNode(true));
const deck = [...form.querySelectorAll(".deck button")];
let table = [];

function given(name) {
  if (name === "played") return BigInt(table.length);
  if (name.startsWith("card")) return BigInt(table[name.slice(4)]?.value ?? 0);
  return new FormData(form).getAll(name).reduce((all, one) => all + BigInt(one), 0n);
}

function saying(key, cards = 0n) {
  const line = words.querySelector(`[data-says="${key}"]`).cloneNode(true);
  const named = table.filter((button) => BigInt(button.value) & cards).map((button) => {
    const [rank, sign] = button.firstElementChild.children;
    return button.querySelector(".joker") ? rank.textContent : sign.textContent + rank.textContent;
  });
  line.querySelector("code:empty")?.replaceWith(named.join(" "));
  return line;
}

function explanation(result) {
  const won = BigInt(table[result.winner[0]].value);
  const lines = [];
  result.stands.forEach((stands, rule) => stands && lines.push(saying(`wins-${rule}`, won)));
  let beaten = won;
  result.names.forEach((cards, rule) => {
    if (cards & ~beaten) lines.push(saying(`beats-${rule}`, cards & ~beaten));
    beaten |= cards;
  });
  result.turns.forEach((turns, rule) => turns && lines.push(saying(`turns-${rule}`)));
  return lines;
}

function show() {
  const result = table.length === emptyPlaces.length && rules(given);
  const doubt = !result ? "more" : result.lacksSuit[0] ? "suit" : !result.calm[0] ? "trouble" : "";
  felt.replaceChildren(...emptyPlaces.map((empty, index) => {
    const place = empty.cloneNode(true);
    if (table[index]) place.firstElementChild.replaceWith(table[index].firstElementChild.cloneNode(true));
    if (!doubt && index === result.winner[0]) {
      place.firstElementChild.classList.add("won");
      place.lastElementChild.classList.add("winner");
      place.lastElementChild.textContent = felt.dataset.winner;
    }
    return place;
  }));
  verdict.replaceChildren(...(doubt ? [saying(doubt)] : explanation(result)));
  for (const button of deck) button.setAttribute("aria-pressed", table.includes(button));
}

// The deck is one stop for the Tab key, and the arrow keys move within it.
function rest(on) {
  for (const button of deck) button.tabIndex = button === on ? 0 : -1;
}

function neighbour(button, key) {
  const row = button.parentElement;
  const other = { ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling }[key];
  if (other) return other.children[[...row.children].indexOf(button)] ?? other.lastElementChild;
  return deck[deck.indexOf(button) + { ArrowLeft: -1, ArrowRight: 1 }[key]];
}

for (const button of deck) {
  button.addEventListener("click", () => {
    if (table.includes(button)) table = table.filter((other) => other !== button);
    else table = [...table.slice(0, emptyPlaces.length - 1), button];
    rest(button);
    show();
  });
  button.addEventListener("keydown", (event) => {
    const next = neighbour(button, event.key);
    if (!next) return;
    event.preventDefault();
    rest(next);
    next.focus();
  });
}
form.addEventListener("change", show);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  table = [];
  show();
});
document.querySelector(".without-script").hidden = true;
form.hidden = false;
rest(deck[0]);
show();
