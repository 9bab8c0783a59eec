/** A comma after a backslash is part of a value in an LDAP name. */
const ITEM = /(?:\\.?|[^,\\])+/g;
const LDAP_PART = /^\s*(?:cn|uid|ou|o|l|st|c|dc)=/i;
/** What an LDAP name ends with. */
const LDAP_SUFFIX = /^\s*(?:o|l|st|c|dc)=/i;

/** The groups in a header. Proxies join them with commas and quote nothing, though `cn=ops,dc=example` is one group. */
export function splitGroups(header: string): string[] {
  const groups: string[] = [];
  let previous = "";
  for (const item of header.match(ITEM) ?? []) {
    groups.push(continuesName(previous, item) ? `${groups.pop()},${item}` : item);
    previous = item;
  }
  return groups.map((group) => group.trim()).filter(Boolean);
}

function continuesName(previous: string, item: string): boolean {
  return LDAP_PART.test(previous) && LDAP_PART.test(item) && (LDAP_SUFFIX.test(item) || !LDAP_SUFFIX.test(previous));
}
