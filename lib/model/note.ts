export const MAX_NOTE_LENGTH = 4000;

/** What is wrong with a note's text, as a sentence for its author. */
export function faultOfNote(text: string): string | undefined {
  const { length } = text.trim();
  if (length === 0) return "A note needs some text.";
  if (length <= MAX_NOTE_LENGTH) return undefined;
  const [own, most] = [length, MAX_NOTE_LENGTH].map((count) => count.toLocaleString("en"));
  return `This note has ${own} characters, and the limit is ${most}. Shorten it, or make two of it.`;
}
