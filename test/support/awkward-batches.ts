// Short batches with all that can go wrong at a seam. Each is cut at every byte, for threads and for the fan-out.
import type { BatchOptions } from "../../lib/model/options.ts";

const CSV = "id,size,from_row,from_col,to_row,to_col";
const MAP = "type octile\nheight 4\nwidth 5\nmap\n.....\n.@...\n...@.\n.....\n";
const json = (to: string, more = ""): string => `{"board":8,"from":[0,0],"to":${to}${more}}`;
const question = (name: string, goal: string): string => `0\t${name}\t5\t4\t0\t0\t${goal}\t1.5\n`;

export const AWKWARD_BATCHES: [name: string, status: string, text: string, options?: BatchOptions][] = [
  [
    "csv with quoted line breaks, CRLF and a byte-order mark",
    "partial",
    `\ufeffTitle\r\n${CSV}\r\n,8,0,0,1,2\r\n"a\r\n1,8,0,0,1,1\r\nb",8,0,0,7,7\r\n\r\n"\n",8,0,0,3,3\r\n"""\n马",8,0,0,9,9\r\n,8,1,1,2,2`,
  ],
  [
    "csv with stray quotes, a repeated header and an unnamed column",
    "partial",
    `${CSV},,note,\n1,8,0,0,1,2\n5",8,0,0,2,2,,,\n,,,\n${CSV},,note,\n3,8,0,0,3,3,x,,\n"4,8,0,0,4,4\n5,8,0,0,5,5,,,y\n6,8,0,0,6,6,z,,\n`,
    { output: "json" },
  ],
  [
    "csv whose quotes read as well from the middle",
    "done",
    `size,from_row,from_col,to_row,to_col,id\n${'8,0,0,1,2,"\n"\n'.repeat(6)}`,
  ],
  ["csv with empty rows", "done", `${CSV}\n${",8,0,0,1,2\n,,,,,\n,8,0,0,7,7\n".repeat(3)}`],
  ["csv that is kept", "done", `${CSV},x\n1,8,0,0,1,2,"a\nb"\n2,8,0,0,2,2,c\n3,8,0,0,3,3,=d\n`, { keep: true }],
  [
    "csv that strict refuses",
    "invalid",
    `${CSV},\n1,8,0,0,1,2,\n2,8,0,0,2,2,\n3,8,0,0,3,3,x\n4,8,0,0,4,4,\n`,
    { strict: true },
  ],
  [
    "jsonl with empty lines, lone CRs, errors and joined records",
    "partial",
    `${json("[1,2]")}\n\n \r${json("[9,9]")}\r{"bo\r\n\u200b\n${json("[3,3]")}${json("[4,4]", ',"x":1')}\n${json("[7,7]")}\n\n`,
    { format: "jsonl", path: true },
  ],
  [
    "jsonl under defaults",
    "partial",
    `{"defaults":{"board":5,"blocked":[[1,2]]}}\n${'{"from":[0,0],"to":[2,4]}\n{"to":1}\n'.repeat(2)}`,
  ],
  [
    "jsonl that turns binary",
    "invalid",
    `${json("[1,2]")}\n${json("[2,2]")}\n\0\x01\x02\n${json("[3,3]")}\n`,
    { format: "jsonl" },
  ],
  [
    "classic as it is typed",
    "partial",
    "\ufeff6\r\n8\r\n0 0\r\n7 7\r\n\r\n8 0 0 8 8 100 0 0\r30 50\n8,(0,0),(9,9)\n１０，0，0，１，2 8\n-1 0\n1 1",
    { format: "classic", output: "jsonl" },
  ],
  ["classic with too high a count", "invalid", `9\n${"8\n0 0\n7 7\n".repeat(4)}\n\n`],
  ["classic with too low a count", "invalid", `4\n${"8\n0 0\n7 7\n".repeat(6)}`],
  ["classic that ends in a scenario", "invalid", `5\n${"8\n0 0\n7 7\n".repeat(4)}8\n0`],
  [
    "classic with a word in it",
    "invalid",
    `5\n${"8\n0 0\n7 7\n".repeat(3)}8\n0 x\n7 7\n8\n0 0\n7 7\n`,
    { format: "classic" },
  ],
  [
    "xiangqi",
    "partial",
    "4\n5 5 1 1 1 5 5\n2 3\n5 5 0 1 1 9 9\n\n5 5 2 1 1 3 3\r\n1 2\r\n7 7\r\n4 4 0 1 1 4 4\n",
    { output: "csv" },
  ],
  [
    "xiangqi with a negative count of obstacles",
    "invalid",
    "3\n5 5 0 1 1 5 5\n5 5 0 1 1 4 4\n5 5 -1 1 1 3 3\n",
    { format: "xiangqi" },
  ],
  [
    "a layout under a map",
    "partial",
    `${MAP}0 0 3 4\n0 0\n1 2 0 0 9 9\n\n2 2 0 1\n`,
    { layout: "from_row from_col to_row to_col" },
  ],
  [
    "scen after a form feed",
    "partial",
    `${MAP}\f\nversion 1\nx\n${question("a", "4\t3")}${question("b", "2\t1")}${question("a", "2\t1")}`,
  ],
  ["algebraic", "partial", "e2 e4\r\n\r\n7\r\na1 b2\n,\nz9 a1\nh8 a1"],
  ["algebraic with too high a count", "invalid", "9\ne2 e4\na1 b2\n\nb2 c3\nh8 a1\n\n\n\n"],
  ["algebraic with too low a count", "invalid", "3\ne2 e4\na1 b2\nb2 c3\n\nh8 a1\na1 a2\n"],
];
