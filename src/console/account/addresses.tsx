import { Card, CodeBlock, defineSection } from "../kit/index.ts";

export const addressesSection = defineSection({
  render: (_, { appUrl }) => (
    <Card title="MCP addresses">
      <CodeBlock label="the address" text={`${appUrl}/mcp`} />
    </Card>
  ),
});
