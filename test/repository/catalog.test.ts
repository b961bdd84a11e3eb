import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect } from "vitest";
import { WORKSPACE_SOURCE } from "../../src/workspace/tools.ts";
import { test } from "../support/app.ts";

test("the full list has unique names and stays within 20,000 tokens", async ({ ada }) => {
  const tools = await ada.tools();

  expect(new Set(tools.map((tool) => tool.name)).size).toBe(WORKSPACE_SOURCE.tools.length);
  expect(countTokens(JSON.stringify({ tools }))).toBeLessThanOrEqual(20_000);
});

test.for(WORKSPACE_SOURCE.tools)(
  "$definition.name is fit for any client",
  ({ definition, examples }) => {
    const { name, description, inputSchema } = definition;

    expect(name).toMatch(/^[a-z]+(_[a-z]+)*$/);
    expect(description.length).toBeGreaterThan(30);
    expect(description.length).toBeLessThanOrEqual(1024);
    expect(examples.length).toBeGreaterThanOrEqual(4);
    // Some providers refuse a whole request over a top-level union or a reference.
    expect(Object.keys(inputSchema).filter((key) => key.endsWith("Of"))).toEqual([]);
    expect(JSON.stringify(inputSchema)).not.toContain('"$ref"');
  },
);
