import { execFileSync } from "node:child_process";
import { expect } from "@playwright/test";
import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

interface Request {
  id?: string;
  query?: Record<string, string>;
  body?: string | object;
  status?: number;
}

/** Calls a running Retrace, and holds each request and answer to its own OpenAPI document. */
export async function openContract(url: string) {
  const source = await (await fetch(`${url}/api/v1/openapi.json`)).text();
  // The document lets clients accept new fields. Here, a field that it omits is a fault.
  const document = JSON.parse(source, (_, value) =>
    value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value,
  );
  const ajv = new Ajv2020({ strict: true, keywords: ["components"], allowUnionTypes: true });
  addFormats(ajv);
  const validators = new Map<object, ValidateFunction>();
  const check = (schema: object, value: unknown, name: string): void => {
    const validate = validators.get(schema) ?? ajv.compile({ ...schema, components: document.components });
    validators.set(schema, validate);
    expect(validate(value) ? [] : validate.errors, name).toEqual([]);
  };
  const operations = Object.entries<object>(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace("/api/v1", "")}`),
  );
  const uncalled = new Set(operations);

  /** `name` is as in `GET /incidents/{id}`. */
  async function call(name: string, { id = "", query = {}, body, status }: Request = {}) {
    const [method = "", path = ""] = name.split(" ");
    const operation = document.paths[`/api/v1${path}`][method.toLowerCase()];
    expect(operation.parameters.map((parameter: { name: string }) => parameter.name)).toEqual(
      expect.arrayContaining(Object.keys(query)),
    );
    if (typeof body === "object" && !status)
      check(operation.requestBody.content["application/json"].schema, body, name);
    const response = await fetch(`${url}/api/v1${path.replace("{id}", id)}?${new URLSearchParams(query)}`, {
      method,
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
    expect(response.status, name).toBe(status ?? Number(Object.keys(operation.responses)[0]));
    if (!status) uncalled.delete(name);
    if (response.status === 204) return undefined;

    const type = response.headers.get("content-type")?.split(";")[0] ?? "";
    const { content } = operation.responses[status ? "default" : response.status];
    expect(Object.keys(content), name).toContain(type);
    if (type !== "application/json") return response.body?.cancel();
    const answer = await response.json();
    check(content[type].schema, answer, name);
    return answer;
  }

  return { call, uncalled, document };
}

/** The text of /metrics, once promtool has accepted it. */
export async function checkedMetrics(url: string, promtool: string): Promise<string> {
  const response = await fetch(`${url}/metrics`);
  expect(response.headers.get("content-type")).toContain("text/plain; version=0.0.4");
  const text = await response.text();
  execFileSync(promtool, ["check", "metrics"], { input: text });
  return text;
}
