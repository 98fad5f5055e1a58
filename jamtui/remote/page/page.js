// Everything from the set goes in as a text node, so none of it can become markup.
function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

const shown = new Map();

function fill(id, value, build) {
  const text = JSON.stringify(value);
  if (shown.get(id) === text) return false;
  shown.set(id, text);
  document.getElementById(id).replaceChildren(...build(value));
  return true;
}

const marked = (items) => items.map(([name, now]) => element("li", now ? "current" : "", name));

let codeBefore = new Map();

function rows(lines) {
  const code = new Map(lines.map((line) => [line.channel, JSON.stringify(line)]));
  const built = lines.map((line) => {
    const changed = line.heard && codeBefore.get(line.channel) !== code.get(line.channel);
    const tokens = line.tokens.map(([kind, text]) => element("span", kind, text));
    const state = `line ${line.heard ? "" : "resting"} ${changed ? "changed" : ""}`;
    return element("div", state, element("span", "role", line.role), element("code", "", ...tokens));
  });
  codeBefore = code;
  return built;
}

// As large as fits, since it is read from the back of a room.
function fit() {
  const main = document.getElementById("lines");
  for (let size = 1.7; size > 0.4; size -= 0.05) {
    main.style.fontSize = `${size}rem`;
    if (main.scrollHeight <= main.clientHeight) break;
  }
}

function show(state) {
  document.body.classList.remove("away");
  fill("title", state.title, (title) => [title]);
  fill("facts", state.facts, (facts) => facts.map((fact) => element("li", "", fact)));
  fill("phases", state.phases, marked);
  fill("chords", state.chords, marked);
  fill("reasons", state.reasons, (reasons) =>
    reasons.map(([bar, words]) => element("li", "", element("span", "bar", `bar ${bar}`), words)),
  );
  fill("surprise", state.surprise, ([name, what]) => (name ? [element("strong", "", name), what] : []));
  if (fill("lines", state.lines, rows)) fit();
}

document.body.classList.toggle("transparent", new URLSearchParams(location.search).has("transparent"));
new ResizeObserver(fit).observe(document.getElementById("lines"));
const events = new EventSource("events");
events.onmessage = (event) => show(JSON.parse(event.data));
events.onerror = () => document.body.classList.add("away");
