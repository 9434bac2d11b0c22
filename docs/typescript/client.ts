import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const url = new URL(process.env.LEASH_URL ?? "http://127.0.0.1:8080/mcp");
const headers = { Authorization: `Bearer ${process.env.LEASH_KEY}`, "X-Workspace": "demo" };
const client = new Client({ name: "demo", version: "1.0" });
await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
const result = await client.callTool({ name: "execute_shell", arguments: { script: "seq 3 | tee n.txt | wc -l" } });
console.log(result._meta?.stdout);
await client.close();
