/* *\
/ R"tare( */
// The reader's choices. They live in the address after its #, so that a link restores them.

const stored = () => new URLSearchParams(location.hash.slice(1));
let choices = stored();

let unstored = false;

/** Once for all the changes of one action, since browsers limit how often an address may change. */
function store() {
  if (unstored) return;
  unstored = true;
  queueMicrotask(() => {
    unstored = false;
    try {
      history.replaceState(null, "", `#${choices}`);
    } catch {
      // A sandboxed frame has no address to keep them in. They last until it is closed.
    }
  });
}

export const view = {
  /** Whether the page is laid out for paper, with everything unfolded. */
  printing: false,

  /** @returns {string | null} */
  get: (key) => choices.get(key),

  /** The choice under `key` if it is one of `allowed`, and otherwise `fallback`. */
  among: (key, allowed, fallback) =>
    allowed.includes(choices.get(key)) ? choices.get(key) : fallback,

  /** An empty value forgets the choice. */
  set(key, value) {
    if (value) choices.set(key, value);
    else choices.delete(key);
    store();
  },

  /** @returns {Set<string>} */
  members: (key) => new Set(choices.getAll(key)),

  setMembers(key, members) {
    choices.delete(key);
    for (const member of members) choices.append(key, member);
    store();
  },

  toggle(key, member) {
    const members = view.members(key);
    if (!members.delete(member)) members.add(member);
    view.setMembers(key, members);
  },

  /** Forgets every choice whose key starts with `prefix`. */
  forget(prefix) {
    choices = new URLSearchParams([...choices].filter(([key]) => !key.startsWith(prefix)));
    store();
  },

  /** Takes the choices from the address again. */
  load() {
    choices = stored();
  },
};

/* )tare" /**/
