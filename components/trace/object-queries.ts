type ObjectQuery = { kind?: string; namespace?: string; name: string };

/** What some typed words may mean: `web`, `deploy web -n shop`, `Deployment/shop/web`, or in `shop/web` a kind or a namespace. */
export function objectQueriesIn(text: string): ObjectQuery[] {
  const [, before = text, namespace, after = ""] = /^(.*?)(?:^|\s)(?:-n|--namespace)[\s=]+(\S+)(.*)$/.exec(text) ?? [];
  const [first = "", second, third, ...more] = `${before} ${after}`.trim().split(/\s*\/\s*|\s+/);
  if (!first || more.length > 0) return [];
  if (second === undefined) return first.length > 1 ? [{ namespace, name: first }] : [];
  if (third !== undefined) return [{ kind: first, namespace: second || undefined, name: third }];
  return [{ kind: first, namespace, name: second }, ...(namespace ? [] : [{ namespace: first, name: second }])];
}
