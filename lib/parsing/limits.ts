/** A longer line is skipped. etcd's largest object, escaped into a log line, still fits. */
export const MAX_LINE_LENGTH = 4 * 1024 * 1024;
/** Deeper JSON is not parsed, since code that walks it would overflow the stack. */
export const MAX_JSON_DEPTH = 100;
/** A longer entry, such as a dump of every goroutine, keeps its start and its end. */
export const MAX_ENTRY_LINES = 400;
/** Pods whose lines are told apart at one time in an interleaved log. */
export const MAX_STREAMS = 1000;
