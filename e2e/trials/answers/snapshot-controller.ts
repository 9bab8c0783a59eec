import type { Trial } from "../answer";

const CONTROLLER = { kind: "Deployment", namespace: "kube-system", name: "snapshot-controller" };
const snapshot = (namespace: string, name: string) => ({ kind: "VolumeSnapshot", namespace, name });

/** The CSI snapshot-controller 8.6. There is no driver, so a script marks contents ready as its sidecar would. */
export const trials: Trial[] = [
  {
    recording: "snapshots-start",
    cases: [
      {
        healthy: true,
        story: "The controller starts, and takes a snapshot",
      },
    ],
  },
  {
    recording: "snapshots-rollout",
    cases: [
      {
        healthy: true,
        story: "The controller is restarted by a rollout",
      },
    ],
  },
  {
    recording: "snapshots-objects",
    cases: [
      {
        name: "missing-claim",
        story: "A snapshot's claim is missing, and is then created",
        causes: ["dependency-missing"],
        objects: [snapshot("sn-claim", "nightly")],
        mentions: /sn-claim|nightly/,
      },
      {
        name: "no-default-class",
        story: "A snapshot names no class and none is the default, and one is then created",
        causes: ["dependency-missing"],
        objects: [snapshot("sn-default", "weekly")],
        mentions: /sn-default|weekly|default snapshot class/,
      },
      {
        name: "missing-class",
        story: "A snapshot's class is missing, and is then created",
        causes: ["dependency-missing"],
        objects: [snapshot("sn-class", "monthly")],
        mentions: /sn-class|sn-archive|monthly/,
      },
      {
        name: "not-csi",
        story: "A snapshot's volume is not a CSI volume, and stays so",
        causes: ["invalid-spec"],
        objects: [snapshot("sn-local", "hourly")],
        mentions: /sn-local|hourly/,
      },
      {
        name: "no-sidecar",
        story: "No sidecar serves a snapshot, so that it never becomes ready",
        // Nothing reports an error, and a large snapshot may rightly take minutes.
        causes: ["not-reconciled"],
        objects: [snapshot("sn-sidecar", "daily")],
        mentions: /sn-sidecar|daily/,
        raisedWithin: 1200,
      },
    ],
  },
  {
    recording: "snapshots-create",
    cases: [
      {
        name: "no-create",
        story: "The role loses create on VolumeSnapshotContents, and then gets it back",
        causes: ["forbidden"],
        objects: [snapshot("sn-verb", "backup")],
      },
    ],
  },
  {
    recording: "snapshots-crd",
    cases: [
      {
        name: "missing-crd",
        story: "The CRD of VolumeSnapshotClass is missing, so that the controller crashes, and is then installed",
        causes: ["api-missing"],
        objects: [CONTROLLER, { kind: "APIGroup", name: "snapshot.storage.k8s.io" }],
      },
    ],
  },
];
