// The command line on one thread and on two, as whole processes, with their answers compared.
import { bestTimes, CLI, outputOf, peakMegabytes, requireSameAnswers, seconds, table, times } from "./measure.ts";
import { millionQuestions } from "./one-board.ts";
import { batchFile, HEADLINE } from "./workloads.ts";

/** Two shared cores are seldom both free, so the best needs more rounds than on one. */
const ROUNDS = 15;
const SLOW_ROUNDS = 3;
/** Runs a command twice at once. */
const TWICE = ["sh", "-c", `rm -f ${outputOf(3)}; "$@" > ${outputOf(3)} & "$@" && wait $!`, "sh"];

export function run(): void {
  const row = table("workload", "`--jobs 1`", "`--jobs 2`", "speed-up", "peak memory on two", "two processes");
  const compare = (name: string, args: string[], rounds: number): void => {
    const [one, two] = ["1", "2"].map((jobs) => [...CLI, "solve", ...args, "--jobs", jobs]);
    const [alone, shared, twice] = bestTimes([one, two, [...TWICE, ...one]], rounds);
    requireSameAnswers(name, 2);
    const [gain, machine] = [times(alone / shared, 2), times((2 * alone) / twice, 2)];
    row(name, seconds(alone), seconds(shared), gain, `${peakMegabytes(two)} MB`, machine);
  };
  for (const [name, workload] of Object.entries(HEADLINE)) compare(name, [batchFile(name, workload)], ROUNDS);
  compare("walls × 5", [batchFile("walls", { ...HEADLINE.walls, count: 5 * HEADLINE.walls.count })], ROUNDS);
  for (const map of ["city-256", "random-10", "city-1024"]) compare(map, millionQuestions(map, "horse"), SLOW_ROUNDS);
}
