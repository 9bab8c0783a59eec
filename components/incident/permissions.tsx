import type { ReactNode } from "react";
import { Panel, Table } from "@/components/ui/panel";
import type { Permission } from "@/lib/model/finding";

export function Permissions({ permissions = [] }: { permissions?: Permission[] }): ReactNode {
  if (permissions.length === 0) return null;
  return (
    <Panel title="Denied permissions" note={permissions[0]?.subject} className="wrap-anywhere">
      <Table label="Denied permissions">
        <thead>
          <tr>
            <th>Verb</th>
            <th>Resource</th>
            <th>API group</th>
            <th>Namespace</th>
          </tr>
        </thead>
        <tbody className="font-mono text-xs whitespace-nowrap">
          {permissions.map(({ subject, verb, resource, group, namespace }) => (
            <tr key={[subject, verb, resource, group, namespace].join(" ")}>
              <td>{verb}</td>
              <td>{resource}</td>
              <td>{group || <span className="font-sans text-muted">{group === "" ? "core" : "not stated"}</span>}</td>
              <td>{namespace ?? <span className="font-sans text-muted">cluster-wide</span>}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
