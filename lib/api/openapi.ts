import { z } from "zod";
import { errorBody } from "@/lib/model/api/common";
import { VERSION } from "@/lib/model/version";
import { type Content, RESPONSES, UPLOADS } from "./responses";
import type { Route } from "./route";

type JsonSchema = z.core.JSONSchema.BaseSchema;
type Convert = (schema: z.ZodType) => JsonSchema;

/** An OpenAPI 3.1 document. Its parameters and bodies are the very schemas that validate requests. */
export function describeApi(routes: Route[]): object {
  const schemas: Record<string, unknown> = {};
  const convert: Convert = (schema) => {
    // The input side leaves objects open, so that clients accept fields that later releases add.
    const source = JSON.stringify(z.toJSONSchema(z.array(schema), { io: "input" }));
    const { items, $defs } = JSON.parse(source.replaceAll('"#/$defs/', '"#/components/schemas/'));
    Object.assign(schemas, $defs);
    return items;
  };

  const paths: Record<string, object> = {};
  for (const route of routes) {
    const path = `/api/v1${route.path.replace(":id", "{id}")}`;
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: describeOperation(route, convert) };
  }
  return {
    openapi: "3.1.0",
    info: {
      title: "Retrace",
      version: VERSION,
      description: "Why Kubernetes controllers fail to reconcile. Fields may be added, and none is renamed or removed.",
    },
    security: [{}, { bearer: [] }],
    paths,
    components: {
      schemas,
      securitySchemes: { bearer: { type: "http", scheme: "bearer", description: "Needed only where sign-in is on." } },
    },
  };
}

function describeOperation(route: Route, convert: Convert): object {
  const name = `${route.method} ${route.path}`;
  const content = RESPONSES[name] ?? {};
  const inContent = (byType: Content): object =>
    Object.fromEntries(Object.entries(byType).map(([type, schema]) => [type, { schema: convert(schema) }]));
  const body = route.body && convert(route.body);
  return {
    operationId: operationIdOf(route),
    summary: route.summary,
    parameters: parametersOf(route, convert),
    ...(body && {
      requestBody: { required: Boolean(body.required), content: { "application/json": { schema: body } } },
    }),
    ...(UPLOADS.has(name) && { requestBody: { required: true, content: { "application/octet-stream": {} } } }),
    responses: {
      ...(Object.keys(content).length > 0
        ? { 200: { description: "Done.", content: inContent(content) } }
        : { 204: { description: "Done." } }),
      default: { description: "The cause, and the next step.", content: inContent({ "application/json": errorBody }) },
    },
  };
}

function parametersOf({ path, query }: Route, convert: Convert): object[] {
  const { properties = {}, required = [] } = query ? convert(query) : {};
  const inQuery = Object.entries(properties as Record<string, JsonSchema>).map(
    ([name, { description, ...schema }]) => ({
      name,
      in: "query",
      description,
      required: required.includes(name),
      schema,
    }),
  );
  const inPath = path.includes(":id") ? [{ name: "id", in: "path", required: true, schema: { type: "string" } }] : [];
  return [...inPath, ...inQuery];
}

/** `GET /incidents/:id/timeline` is `getIncidentTimeline`. */
function operationIdOf({ method, path }: Route): string {
  const nouns = path.replace("s/:id", "").replace(/\/(.)/g, (_, initial: string) => initial.toUpperCase());
  return method.toLowerCase() + nouns;
}
