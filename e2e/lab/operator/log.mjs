const isConfigConnector = process.argv[2] === "config-connector";

/** One line of zap's production JSON. Config Connector renames the first two keys. */
export function log(level, msg, fields = {}) {
  const now = new Date().toISOString();
  const head = isConfigConnector ? { severity: level, timestamp: now } : { level, ts: now.replace(/\.\d+/, "") };
  process.stderr.write(`${JSON.stringify({ ...head, msg, ...fields })}\n`);
}

/** Go's `fmt.Errorf("context: %w", err)`, for `catch`. */
export function wrap(context, reason) {
  return (error) => {
    throw Object.assign(new Error(`${context}: ${error.message}`), { reason: reason ?? error.reason });
  };
}
