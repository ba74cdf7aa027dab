// node build.mjs: compiles the library to xeno_voice.wasm, beside this file. It needs emscripten's em++ on the path.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";

const sources = readdirSync(new URL("../src", import.meta.url), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".cpp"))
  .map((name) => `#include "../src/${name.replaceAll("\\", "/")}"\n`);
const input = `#define XV_API __attribute__((used))\n${sources.sort().join("")}`; // `used` exports a function

// A standalone module needs none of emscripten's JavaScript, so xeno_voice.mjs suits any version of it.
const command = `em++ -x c++ - -I. -std=c++17 -Os -Wall -Wextra -fno-exceptions -fno-rtti --no-entry -sSTANDALONE_WASM
  -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=1048576 -sEXPORTED_FUNCTIONS=_malloc,_free -o xeno_voice.wasm`.replace("\n", "");
const cwd = new URL(".", import.meta.url);
process.exitCode = spawnSync(command, { input, cwd, shell: true, stdio: ["pipe", "inherit", "inherit"] }).status ?? 1;
