import { lab } from "../support/lab";

/** A Secret is never read. The others are large or many, and no trace looks at them. */
const LEFT_OUT = /^(?:secrets|componentstatuses|certificatesigningrequests|events\.events|.*\.flowcontrol)\b/;

/** The API server's own list of each kind, which shows what is absent too. */
export async function listObjects(): Promise<object[]> {
  const { resources } = JSON.parse(await lab.kubectl(["api-resources", "--verbs=list", "-o=json"]));
  const lists: object[] = [];
  for (const { group, version, name, kind } of resources) {
    if (LEFT_OUT.test(`${name}.${group}`)) continue;
    const apiVersion = group ? `${group}/${version}` : version;
    const { items } = JSON.parse(
      await lab.kubectl(["get", "--raw", `/${group ? "apis" : "api"}/${apiVersion}/${name}`]),
    );
    lists.push({ apiVersion, kind, items: items.map((item: object) => ({ apiVersion, kind, ...item })) });
  }
  return lists;
}
