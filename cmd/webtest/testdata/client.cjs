// Stores a fact and asks for it through the official MCP SDK over streamable HTTP, and prints what came back.
const { pathToFileURL } = require("node:url");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");
const { ListRootsRequestSchema } = require("@modelcontextprotocol/sdk/types.js");

async function main(address, root) {
  const client = new Client({ name: "outside-client", version: "1" }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
  const headers = { Authorization: `Bearer ${process.env.TOKEN}` };
  const transport = new StreamableHTTPClientTransport(new URL(address), { requestInit: { headers } });
  await client.connect(transport);
  const { tools } = await client.listTools();
  await client.callTool({ name: "mesh_learn", arguments: { content: "PostgreSQL runs on port 5432" } });
  const empty = await client.callTool({ name: "mesh_learn", arguments: { content: "" } });
  const recalled = await client.callTool({ name: "mesh_recall", arguments: { query: "which port does the database use?" } });
  await transport.terminateSession();
  await client.close();
  console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), refused: empty.isError, recalled: JSON.parse(recalled.content[0].text) }));
}

main(...process.argv.slice(2));
