// What ../cutter.ts may call.
export { beginCount, countedRoom } from "./count";
export { countLines } from "./lines";
export { countNumbers } from "./words";
