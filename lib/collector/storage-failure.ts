/** Sets the database's errors apart from the collector's own; the driver's error is the `cause`. */
export class StorageFailure extends Error {}

export function storing<T>(work: Promise<T>): Promise<T> {
  return work.catch((cause) => Promise.reject(new StorageFailure("The database failed.", { cause })));
}
