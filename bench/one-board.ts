// Many questions about one map: against a C++ program that shares a search among the questions of each start, and
// what more questions, a matrix and paths cost.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { drawMap, MAP_NAMES } from "./maps.ts";
import { bestTimes, CLI, compileRival, ONE_THREAD, outputOf, peakMegabytes, seconds, table, times } from "./measure.ts";
import { CACHE, seeded } from "./workloads.ts";

/** Each as the rival takes it: the two steps, and whether it has a leg. */
const PIECES = { knight: "1 2 0", horse: "1 2 1", zebra: "2 3 0" };
const MILLION = 1_000_000;
/** The rival would take up to an hour, so it answers the questions of about so many starts and its time is scaled. */
const RIVAL_STARTS = 200;
const ROUNDS = 2;
const HEADER = "from_row,from_col,to_row,to_col\n";
const MAP_FILE = `${CACHE}/one-board.map`;

const flagsFor = (piece: string): string[] => ["--board-file", MAP_FILE, "--piece", piece, "--output", "text"];
const solving = (piece: string, file: string, ...flags: string[]): string[] => [
  ...CLI,
  ...["solve", ...ONE_THREAD, ...flagsFor(piece), ...flags, file],
];

function write(name: string, text: string): string {
  writeFileSync(`${CACHE}/${name}`, text);
  return `${CACHE}/${name}`;
}

/** Writes the map, and returns its free squares as `row,column`. */
function writeMap(name: string): string[] {
  const map = drawMap(name);
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(MAP_FILE, map);
  const lines = map.split("\n").slice(4);
  return lines.flatMap((line, row) =>
    [...line].flatMap((symbol, column) => (symbol === "." ? `${row},${column}` : [])),
  );
}

/** Random questions, as lines of CSV, and the number of each one's start. */
function questionsOn(squares: string[], count: number, seed = 1): { lines: string[]; starts: number[] } {
  const random = seeded(seed);
  const starts = Array.from({ length: count }, () => random(squares.length));
  return { starts, lines: starts.map((start) => `${squares[start]},${squares[random(squares.length)]}\n`) };
}

/** The arguments of `solve` for a million questions about a map. They last until another map is written. */
export function millionQuestions(name: string, piece: string): string[] {
  return [...flagsFor(piece), write("one-board.csv", HEADER + questionsOn(writeMap(name), MILLION).lines.join(""))];
}

/** A cell for each piece. The rival's questions are sorted by start, at no cost to it. */
function race(rival: string, name: string, count: number): string[] {
  const squares = writeMap(name);
  const { lines, starts } = questionsOn(squares, count);
  const stride = Math.ceil(Math.min(count, squares.length) / RIVAL_STARTS);
  const share = [...starts.keys()].filter((row) => starts[row] % stride === 0).sort((a, b) => starts[a] - starts[b]);
  const all = write("one-board.csv", HEADER + lines.join(""));
  const some = write("one-board-share.csv", HEADER + share.map((row) => lines[row]).join(""));
  return Object.entries(PIECES).map(([piece, steps]) => {
    const [theirs, ours] = bestTimes([[rival, ...steps.split(" "), MAP_FILE, some], solving(piece, all)], ROUNDS);
    const [expected, answers] = [0, 1].map((index) => readFileSync(outputOf(index), "utf8").split("\n"));
    if (share.some((row, index) => answers[row] !== expected[index])) throw new Error(`${name}: the answers differ`);
    return `${seconds(ours)}, **${times((theirs * count) / share.length / ours)}**`;
  });
}

export function races(): void {
  const rival = compileRival("one-board");
  for (const count of [MILLION, 10_000]) {
    const row = table(`${count.toLocaleString("en")} questions`, ...Object.keys(PIECES));
    for (const name of MAP_NAMES) row(name, ...race(rival, name, count));
  }
}

export function variations(): void {
  const squares = writeMap("city-256");
  const csvOf = (count: number, seed = 1): string => questionsOn(squares, count, seed).lines.join("");
  const [few, million, tenMillion] = [10_000, MILLION, MILLION].map((count, index) =>
    write(`one-board-${index}.csv`, HEADER + csvOf(count)),
  );
  for (let seed = 2; seed <= 10; seed++) appendFileSync(tenMillion, csvOf(MILLION, seed));
  const random = seeded(1);
  const list = (): string => Array.from({ length: 1000 }, () => `[${squares[random(squares.length)]}]`).join();
  const matrix = write("one-board.jsonl", `{"from":[${list()}],"to":[${list()}]}\n`);
  const commands = {
    "10,000 questions": solving("knight", few),
    "10,000 with paths": solving("knight", few, "--path"),
    "1,000,000 questions": solving("knight", million),
    "1,000,000 with paths": solving("knight", million, "--path"),
    "a 1,000 × 1,000 matrix": solving("knight", matrix, "--matrix"),
    "10,000,000 questions": solving("knight", tenMillion),
  };
  const row = table("city-256, knight", "time", "peak memory");
  for (const [name, command] of Object.entries(commands)) {
    row(name, seconds(bestTimes([command], ROUNDS)[0]), `${peakMegabytes(command)} MB`);
  }
}
