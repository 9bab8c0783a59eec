import { expect, it } from "vitest";
import { causeOf } from ".";
import { CATALOGUE } from "./catalogue";

function variantsOf(id) {
  const rows = (causeOf(id).variants ?? []).map(
    ({ name, title, explanation }) => `| \`${name}\` | **${title}.** ${explanation} |`,
  );
  return rows.length > 0 && ["| Variant | Meaning |", "| --- | --- |", ...rows].join("\n");
}

const section = ({ id, title, explanation, notThis, examples }) =>
  [
    `## ${id}`,
    `**${title}.** ${explanation}`,
    notThis,
    examples.length > 0 && `\`\`\`text\n${examples.join("\n")}\n\`\`\``,
    variantsOf(id),
  ]
    .filter(Boolean)
    .join("\n\n");

it("is what docs/causes.md says", async () => {
  const page = `# Causes

<!-- Generated from lib/causes. To update: npx vitest run --project unit lib/causes/catalogue --update -->

Every failure gets the cause of its innermost error. The ids are stable: they appear in URLs, the API and the CLI's JSON.
[Rules](rules.md) explains how a cause is chosen, and how to add your own.

| Id | Meaning |
| --- | --- |
${CATALOGUE.map(({ id, title }) => `| [\`${id}\`](#${id}) | ${title} |`).join("\n")}

${CATALOGUE.map(section).join("\n\n")}
`;
  await expect(page).toMatchFileSnapshot("../../docs/causes.md");
});
