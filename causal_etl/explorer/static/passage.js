// The editor's passage, and the spans picked in it. The server counts code points, and JavaScript UTF-16 units.

const PARTS = ["cause", "effect", "signal"];
const length = (text) => [...text].length;
const covers = (span, offset) => span && span[0] <= offset && offset < span[1];

export class Passage {
  spans = { cause: null, effect: null, signal: null };

  constructor(element, { text, start, sentence }) {
    Object.assign(this, { element, start, sentence, characters: [...text] });
  }

  text([start, end]) {
    return this.characters.slice(start - this.start, end - this.start).join("");
  }

  // The same on one line, as a text box holds it.
  words(span) {
    return span ? this.text(span).replace(/\s/g, " ") : "";
  }

  // What the reader has selected, without the space around it.
  selected() {
    const selection = getSelection();
    const range = selection.rangeCount && selection.getRangeAt(0);
    if (!range || !this.element.contains(range.startContainer)) return null;
    const before = new Range();
    before.setStart(this.element, 0);
    before.setEnd(range.startContainer, range.startOffset);
    const from = this.start + length(before.toString());
    const words = this.words([from, from + length(range.toString())]);
    const start = from + words.length - words.trimStart().length;
    return words.trim() ? [start, start + length(words.trim())] : null;
  }

  // Where these words stand: for choice as whole words, in the sentence, and clear of the other parts.
  find(words, part) {
    const size = length(words);
    const others = PARTS.filter((other) => other !== part).map((other) => this.spans[other]);
    const inWord = (offset) => /^[\p{L}\p{N}]{2}$/u.test(this.words([offset - 1, offset + 1]));
    const faults = ([start, end]) =>
      4 * !covers(this.sentence, start) +
      2 * others.some((other) => other && other[0] < end && start < other[1]) +
      (inWord(start) || inWord(end));
    const places = this.characters.map((_, index) => [this.start + index, this.start + index + size]);
    const matches = places.filter((span) => size && this.words(span) === words);
    return matches.sort((first, second) => faults(first) - faults(second))[0] ?? null;
  }

  draw() {
    const end = this.start + this.characters.length;
    const edges = [this.start, end, ...this.sentence, ...Object.values(this.spans).flatMap((span) => span ?? [])];
    const cuts = [...new Set(edges)].sort((first, second) => first - second);
    const pieces = cuts.slice(0, -1).map((cut, index) => {
      const parts = PARTS.filter((part) => covers(this.spans[part], cut)).join(" ");
      return Object.assign(document.createElement(parts ? "mark" : "span"), {
        className: parts || (covers(this.sentence, cut) ? "" : "quiet"),
        textContent: this.text([cut, cuts[index + 1]]),
      });
    });
    this.element.replaceChildren(...pieces);
  }
}
