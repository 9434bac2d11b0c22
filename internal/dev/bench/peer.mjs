// Runs scripts in just-bash or bashkit, with limits high enough for the benchmark.
// Usage: peer.mjs PACKAGE DIR [SCRIPT]. Without SCRIPT it answers MCP calls, one a line.
import { createInterface } from "node:readline";

const [name, root, script] = process.argv.slice(2);
const peer = await import(name);
const plenty = 1e9;
let run;
if (name === "just-bash") {
  const limits = ["CommandCount", "LoopIterations", "AwkIterations", "SedIterations", "JqIterations", "WorkUnits", "StringLength",
    "ArrayElements", "OutputSize", "InputBytes", "LiveBytes", "TraversalEntries", "TraversalWork", "QueryElements", "GlobOperations"];
  const fs = new peer.OverlayFs({ root, mountPoint: "/work", maxFileReadSize: plenty });
  const shell = new peer.Bash({ fs, cwd: "/work", executionLimits: Object.fromEntries(limits.map((key) => ["max" + key, plenty])) });
  await shell.exec("mkdir -p /tmp");
  run = (text) => shell.exec(text);
} else {
  const shell = new peer.Bash({
    cwd: "/work", mounts: [{ path: "/work", root }], allowedMountPaths: [root],
    maxCommands: plenty, maxLoopIterations: plenty, maxTotalLoopIterations: plenty, maxMemory: plenty, timeoutMs: 120000,
  });
  // A session has a budget of commands that no option lifts.
  run = async (text) => {
    const result = await shell.execute(text);
    if (!result.stderr.includes("session command limit")) return result;
    shell.reset();
    return shell.execute(text);
  };
}

if (script !== undefined) {
  const result = await run(script);
  process.stdout.write(result.stdout);
  process.stderr.write(result.stderr);
  process.exitCode = result.exitCode;
} else {
  for await (const line of createInterface({ input: process.stdin })) {
    const text = JSON.parse(line).params.arguments?.script ?? ":";
    const result = await run(text);
    console.log(JSON.stringify({ isError: result.exitCode !== 0, stderr: result.stderr.slice(0, 200) }));
  }
}
