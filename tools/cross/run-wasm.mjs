// Runs a wasm32-unknown-unknown program whose one import prints a line.
import { readFileSync } from "node:fs";

const print_line = (start, length) =>
  console.log(Buffer.from(instance.exports.memory.buffer, start, length).toString());
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { print_line } });
process.exitCode = instance.exports.main(0, 0);
