#!/usr/bin/env node
// Most of a short run would go on compiling JavaScript. So `solve` has a bundle without the other commands, and the
// build keeps V8's bytecode for each bundle. Any other Node finds none under its name, and compiles as usual.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";
import { startEarly } from "./early-thread.ts";

const args = process.argv.slice(2);
const thread = startEarly(args);
const bundle = `${import.meta.dirname}/cli/${args[0] === "solve" ? "solve" : "all"}`;
const bytecodePath = `${bundle}.${process.version}-${process.platform}-${process.arch}.bytecode`;

const script = new Script(readFileSync(`${bundle}.js`, "utf8"), {
  filename: `${bundle}.js`,
  cachedData: existsSync(bytecodePath) ? readFileSync(bytecodePath) : undefined,
});
const { main, early }: typeof import("./main.ts") = script.runInThisContext()(require, import.meta.dirname, {});

early.thread = thread;
main(args).then((status) => {
  process.exitCode = status;
});

/** For the build, which calls it after a typical run. */
export const saveBytecode = (): void => writeFileSync(bytecodePath, script.createCachedData());
/** For the tests. */
export const usedBytecode = script.cachedDataRejected === false;
