"""A small operator on kopf, which writes all of its logs, events and progress."""

import datetime
import os
import time

import kopf
import kubernetes

# With this set, it behaves as a build in which every bug is mended.
FIXED = "FIXED" in os.environ


def has_bug(spec, bug):
    return spec.get("bug") == bug and not FIXED


@kopf.on.create("backups.example.com", backoff=10)
@kopf.on.update("backups.example.com", backoff=10)
def copy(name, namespace, spec, **_):
    """Copies the ConfigMap that a Backup names. One bug is to take `spec.source` for granted."""
    if FIXED and "source" not in spec:
        return None
    api = kubernetes.client.CoreV1Api()
    source = api.read_namespaced_config_map(spec["source"], namespace)
    if has_bug(spec, "update-before-create"):
        api.patch_namespaced_config_map(
            f"{name}-index", namespace, {"data": {"latest": name}}
        )
    copied = {"metadata": {"generateName": f"{name}-"}, "data": source.data}
    kopf.append_owner_reference(copied)
    created = api.create_namespaced_config_map(namespace, copied)
    return {"configMap": created.metadata.name}


@kopf.on.event(
    "backups.example.com", when=lambda spec, **_: has_bug(spec, "timestamp-in-status")
)
def stamp(patch, **_):
    """Changes the status each time, and so is called for the next. The sleep stands for real work."""
    time.sleep(0.1)
    patch.status["lastChecked"] = datetime.datetime.now(datetime.UTC).isoformat()
