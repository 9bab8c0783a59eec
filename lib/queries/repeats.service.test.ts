import { Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { denial, reconcilerError } from "@/e2e/support/log-lines";
import { ENGINES, setUpStores } from "@/e2e/support/stores";
import { FULL_ACCESS } from "@/lib/model/access";
import { MINUTE } from "@/lib/model/time";
import { storeFiles } from "@/lib/server/store-files";
import { readDetail, readReport } from "./incident";
import { readResourceHistory } from "./resource";
import { createSnapshot, listVisibleSnapshots, openSnapshot, revoke } from "./snapshots";
import { addNote, editNote, muteIncident, unmuteIncident } from "./triage";

const emptyStore = setUpStores();
const twice = (action) => Promise.all([action(), action()]);

async function open(engine, context) {
  const { database, indexed } = await emptyStore(engine, context);
  const stream = Readable.from([Buffer.from(reconcilerError(denial("get", "pods")))]);
  await storeFiles(database, [{ name: "a.log", stream }], [], () => {});
  const index = await indexed();
  const [record] = index.records;
  const as = (name, later = 0, rights = {}) => ({
    ...{ sql: database.sql, index, now: Date.now() + later },
    access: { ...FULL_ACCESS, viewer: { name, groups: [] }, ...rights },
  });
  const history = async () => (await readDetail(as("anyone"), record)).history.filter(({ by }) => by);
  const snapshot = async (viewer, masked = false) =>
    createSnapshot(viewer, record, await readReport(viewer, record), masked);
  return { record, as, history, snapshot };
}

describe.for(ENGINES)("on %s", (engine) => {
  test("a note that is sent twice at once is stored once, and one that is meant twice is not", async (context) => {
    const { record, as, history } = await open(engine, context);
    const [first, second] = await twice(() => addNote(as("ann"), record, "Restarted it"));
    expect(second).toEqual(first);
    await addNote(as("ben"), record, "Restarted it");
    await addNote(as("ann", MINUTE), record, "Restarted it");
    expect(await history()).toHaveLength(3);
    await expect(editNote(as("ann"), first.id, "x".repeat(4001))).rejects.toThrow("This note has 4,001 characters");
    expect(await editNote(as("ann"), first.id, "password=hunter2hunter2")).toMatchObject({
      detail: expect.not.stringContaining("hunter2"),
      time: first.time,
    });
  });

  test("a mute that has run out says so in each history that has its start", async (context) => {
    const { record, as } = await open(engine, context);
    await muteIncident(as("ann"), record, MINUTE);
    const later = as("ben", 2 * MINUTE);
    const { history } = await readDetail(later, record);
    const { marks } = await readResourceHistory(later, undefined, record.resources[0].ref);
    for (const entries of [history, marks]) {
      expect(entries.map(({ type }) => type).filter((type) => type.endsWith("muted"))).toEqual(["unmuted", "muted"]);
    }
  });

  test("muting and unmuting twice at once leave one entry each, however quickly they alternate", async (context) => {
    const { record, as, history } = await open(engine, context);
    for (const action of [muteIncident, unmuteIncident, muteIncident]) await twice(() => action(as("ann"), record));
    expect((await history()).map(({ type }) => type).sort()).toEqual(["muted", "muted", "unmuted"]);
    expect((await readDetail(as("ann"), record)).mute).toMatchObject({ by: "ann" });
  });

  test("a snapshot that is asked for twice at once is made once, and any other is new", async (context) => {
    const { record, as, snapshot } = await open(engine, context);
    const [first, second] = await twice(() => snapshot(as("ann")));
    expect(second).toEqual(first);
    const others = [await snapshot(as("ben")), await snapshot(as("ann"), true)];
    await addNote(as("ann"), record, "Put this in");
    others.push(await snapshot(as("ann")), await snapshot(as("ann", MINUTE)));
    const one = await listVisibleSnapshots(as("ann"), { limit: 3 });
    const two = await listVisibleSnapshots(as("ann"), { limit: 3, cursor: one.nextCursor });
    expect([...one.snapshots, ...two.snapshots].map(({ id }) => id).sort()).toEqual(
      [first, ...others].map(({ id }) => id).sort(),
    );
    expect(two.nextCursor).toBeNull();
  });

  test("an author who has lost access can still find their snapshot and revoke it, but not read it", async (context) => {
    const { as, snapshot } = await open(engine, context);
    const [{ id }] = [await snapshot(as("ann")), await snapshot(as("ben"))];
    const former = as("ann", 0, { narrow: async () => null });
    expect((await listVisibleSnapshots(former, { limit: 9 })).snapshots).toMatchObject([
      { id, title: null, mayRevoke: true },
    ]);
    await expect(openSnapshot(former, id)).rejects.toMatchObject({ code: "not-found" });
    await revoke(former, id);
    await expect(openSnapshot(as("ben"), id)).rejects.toMatchObject({ code: "revoked" });
  });
});
