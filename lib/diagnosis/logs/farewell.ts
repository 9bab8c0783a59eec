/** Most programs give their reason, and then a few lines that only say that they are ending. */

const ENDING =
  /^(?:abort(?:ed|ing)|crash(?:ed)?|errors?|exit(?:ed|ing)?|fail(?:ed|ure)|fatal|killed|shut(?:down|ting)?|stopp(?:ed|ing)|terminat(?:ed|ing))$/;
const UNSPECIFIC = new Set(
  `a an the to in is was has been being with during due of now reason found complete done down core dump dumped written
  app application child container main master process program runtime server service worker
  boot start startup config configuration file code status`.split(/\s+/),
);
/** Asides such as a process id or a plural's "(s)", tags, paths and the names of files. */
const NO_WORDS = /\((?:s|[^)]*\d[^)]*)\)|\[[^\]]*\]|\S*(?:\/|\.\w)\S*/g;
const LONGEST = 200;

/** It speaks of an end or a failure, and has no word that says why. */
export function isFarewell(message: string): boolean {
  if (message.length > LONGEST) return false;
  const words =
    message
      .replace(NO_WORDS, " ")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  return words.some((word) => ENDING.test(word)) && words.every((word) => ENDING.test(word) || UNSPECIFIC.has(word));
}
