import { describe, expect, it, vi } from "vitest";
import { parsePiece } from "../../lib/model/pieces.ts";
import { SolverKernel } from "../../lib/solver/calls.ts";
import { UNANSWERED } from "../../lib/solver/kernel/constants.ts";
import { answerPairs } from "../../lib/solver/planner.ts";
import { takePart } from "../../lib/solver/team.ts";
import { Tracer } from "../../lib/solver/tracer.ts";
import { Kernel } from "../../lib/wasm/instance.ts";
import { assertLegalPath, plainMap } from "../support/plain-bfs.ts";
import { seeded } from "../support/random.ts";

// One kernel for all, so that each board meets what the one before left behind.
const kernel = new Kernel();
const solver = kernel.owner(SolverKernel);

const PIECES = {
  ...Object.fromEntries(
    ["knight", "horse", "zebra", "camel", "wazir", "king", "1,7", "janggi-elephant"].map((name) => [name, name]),
  ),
  "a one-way piece with legs": {
    moves: [{ leap: [1, 2], legs: [[0, 1]] }, { leap: [0, -1] }, { leap: [1, 0] }, { leap: [-3, 0], legs: [[-1, 2]] }],
  },
  "a piece of 24 moves": "knight+camel+zebra",
};

function drawn(rows, columns, isBlocked) {
  const blocked = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) if (isBlocked(row, column)) blocked.push([row, column]);
  }
  return { board: [rows, columns], blocked };
}

/** The judge searches once for each start, so it gets only the questions from a few. The rest make up the number. */
function questionsOn({ board: [rows, columns] }, random, count, judgedStarts = 12) {
  const square = () => [random(rows), random(columns)];
  const starts = Array.from({ length: judgedStarts }, square);
  return Array.from({ length: count }, (_, index) => {
    const from = index % 2 ? square() : starts[random(judgedStarts)];
    return { from, to: random(50) === 0 ? from : square(), unjudged: index % 2 === 1 };
  });
}

/** Loads the board and the questions. One with `skipped` is not asked, and holds that number. */
function pairsOf({ board: [rows, columns], blocked }, piece, questions) {
  solver.setBoard({ rows, columns, blocked: blocked.flat() });
  solver.call.loadBoard(false);
  const count = questions.length;
  const first = kernel.calls().outputRoom(8 * (3 * count + rows * columns));
  const [fromRows, fromColumns, toRows, toColumns, limits, moves, end] = [0, 1, 2, 3, 4, 5, 6].map(
    (column) => first + column * 4 * count,
  );
  for (const [index, { from, to, maxMoves = -1, skipped = UNANSWERED }] of questions.entries()) {
    for (const [column, value] of [...from, ...to, maxMoves + 1, skipped].entries()) {
      kernel.words[first / 4 + column * count + index] = value;
    }
  }
  solver.takeMethods();
  return {
    rows,
    columns,
    piece: parsePiece(piece),
    count,
    fromRows,
    fromColumns,
    toRows,
    toColumns,
    limits,
    moves,
    end,
  };
}

const movesOf = ({ moves, count }) => [...kernel.words.subarray(moves / 4, moves / 4 + count)];

function judged(map, piece, questions) {
  const maps = new Map();
  return questions.map(({ from, to, maxMoves = Infinity, skipped, unjudged }) => {
    if (unjudged) return skipped;
    if (!maps.has(from)) maps.set(from, plainMap({ ...map, piece, from }));
    const moves = maps.get(from)[to[0] * map.board[1] + to[1]];
    return skipped ?? (moves > maxMoves ? -1 : moves);
  });
}

/** Runs the planner and judges its answers, of which it may leave some only where single searches have a cost. */
function check(map, piece, questions, settings = {}) {
  const pairs = pairsOf(map, piece, questions);
  const pauses = [...answerPairs(kernel, pairs, settings)].length;
  return { pauses, ...judge(map, piece, questions, pairs, settings) };
}

function judge(map, piece, questions, pairs, settings) {
  const found = movesOf(pairs);
  for (const [index, moves] of judged(map, piece, questions).entries()) {
    if (found[index] === UNANSWERED ? settings.searchCost : found[index] === (moves ?? found[index])) continue;
    expect.fail(`${found[index]}, not ${moves}: ${JSON.stringify({ piece, board: map.board, ...questions[index] })}`);
  }
  return { found, methods: solver.takeMethods() };
}

const scattered = (rows, columns, percent, random) => drawn(rows, columns, () => random(100) < percent);

/** Corridors that wind from the top to the bottom, so that neighbours on the board are far apart by road. */
const winding = (rows, columns, pitch) =>
  drawn(rows, columns, (row, column) => {
    const gapIsLeft = Math.floor(row / pitch) % 2 === 0;
    return row % pitch === pitch - 1 && (gapIsLeft ? column >= pitch : column < columns - pitch);
  });

const everyPair = (starts, targets) => starts.flatMap((from) => targets.map((to) => ({ from, to })));

describe("separators", () => {
  it.each(Object.keys(PIECES))("agree with the plain search for %s", (name) => {
    const random = seeded(name.length);
    for (const [rows, columns, percent] of [
      [36, 36, 0],
      [33, 70, 12],
      [60, 45, 40],
      [9, 200, 5],
    ]) {
      const map = scattered(rows, columns, percent, random);
      const { methods } = check(map, PIECES[name], questionsOn(map, random, 5000));
      if (percent < 40) expect(methods).toContain("separator");
    }
  });

  it("answer a matrix, with obstacles among its starts and targets", () => {
    const map = scattered(30, 60, 10, seeded(1));
    const squares = drawn(30, 60, (row, column) => (row * 60 + column) % 13 === 0).blocked;
    expect(check(map, "horse", everyPair(squares, squares)).methods).toContain("separator");
  });

  it.each([
    ["knight", 1],
    ["zebra", 2],
    ["horse", 1],
    ["knight", 2],
  ])("know which walls the %s can leap: %i thick", (piece, thickness) => {
    const map = drawn(50, 50, (row, column) => row % 25 >= 25 - thickness || column % 25 >= 25 - thickness);
    const { methods } = check(map, piece, questionsOn(map, seeded(2), 8000));
    expect(methods).toContain("separator");
  });

  it("take hubs in several clusters where there are many, or where memory is short", () => {
    const random = seeded(3);
    const map = scattered(90, 90, 5, random);
    const questions = questionsOn(map, random, 20_000, 6);
    const results = [undefined, 90 * 90 * 32, 0].map((laneBytes) => check(map, "zebra", questions, { laneBytes }));
    for (const { methods, found } of results) {
      expect(methods).toContain("separator");
      expect(found).toEqual(results[0].found);
    }
  });

  it("stay exact where the way back from a hub is far longer than the way there", () => {
    // Hubs that are one leap apart are 300 steps apart the other way, which no lane can hold.
    const piece = { moves: [{ leap: [0, 300] }, { leap: [0, -1] }, { leap: [1, 0] }, { leap: [-1, 0] }] };
    const map = scattered(4, 700, 3, seeded(4));
    expect(check(map, piece, questionsOn(map, seeded(4), 6000, 30)).methods).toContain("separator");
  });

  it("count past 65,535 moves, and pause on the way", () => {
    const map = winding(400, 400, 2);
    const { found, methods, pauses } = check(map, "0,1", [
      { from: [0, 399], to: [398, 0] },
      ...questionsOn(map, seeded(5), 4000, 2),
    ]);
    expect(found[0]).toBeGreaterThan(65_535);
    expect(methods).toContain("separator");
    expect(pauses).toBeGreaterThan(0);
  });

  it("keep to each question's limit, and leave alone those that are not asked", () => {
    const random = seeded(6);
    const map = scattered(40, 40, 25, random);
    const questions = questionsOn(map, random, 6000).map((question) =>
      random(10) === 0
        ? { ...question, skipped: random(9) - 1 }
        : { ...question, maxMoves: random(3) ? random(16) : undefined },
    );
    expect(check(map, "horse", questions).methods).toContain("separator");
  });

  it("see a board that has changed since the last call", () => {
    const [open, parted] = [false, true].map((closed) =>
      drawn(40, 40, (row, column) => (row === 20 || row === 21) && (closed || column > 3)),
    );
    const questions = questionsOn(open, seeded(7), 4000);
    const [before, after] = [open, parted].map((map) => check(map, "knight", questions));
    expect(after.methods).toContain("separator");
    expect(after.found).not.toEqual(before.found);
  });
});

describe("the planner", () => {
  const random = seeded(8);
  const map = scattered(60, 60, 20, random);
  const squares = (count) => Array.from({ length: count }, () => [random(60), random(60)]);
  const depot = [40, 20];

  it.each(["knight", "horse", "shogi-knight", "1,40"])("shares searches from a start and to a target: %s", (piece) => {
    const questions = [...everyPair([depot], squares(300)), ...everyPair(squares(40), [[2, 30]])];
    expect(check(map, piece, questions).methods).toEqual(["shared search"]);
  });

  it("leaves to single searches the questions that share nothing, and only those", () => {
    const open = scattered(60, 60, 0, random);
    const lone = squares(5).map((from, index) => ({ from, to: [59, index] }));
    const { found } = check(open, "knight", [...everyPair([depot], squares(500)), ...lone], { searchCost: 5000 });
    expect(found.indexOf(UNANSWERED)).toBe(500);
    expect(found.slice(500)).toEqual(lone.map(() => UNANSWERED));
  });

  it("times single searches, keeps their answers, and does nothing more if they are quick", () => {
    const large = { board: [2000, 2000], blocked: [] };
    const pairs = pairsOf(large, "knight", questionsOn(large, random, 100));
    [...answerPairs(kernel, { ...pairs, searchAlone: (index) => 1000 + index })];
    const answered = movesOf(pairs).flatMap((moves, index) => (moves === UNANSWERED ? [] : [moves - index]));
    expect(new Set(answered)).toEqual(new Set([1000]));
    expect(answered.length).toBeLessThan(100);
    expect(solver.takeMethods()).toEqual([]);
  });
});

describe("a team", () => {
  const helperKernels = [new Kernel(), new Kernel()];

  /** The helpers take turns with the planner, by chance, whenever it asks for a ticket or waits. */
  async function checkTogether(
    map,
    piece,
    questions,
    settings = {},
    { bytes = Infinity, spoil = (part) => part } = {},
  ) {
    const alone = check(map, piece, questions, settings).found;
    const random = seeded(questions.length);
    const helpers = new Set();
    let parts = 0;
    const runHelpers = () => {
      for (const step of helpers) for (let steps = random(6); steps > 0 && helpers.has(step); steps--) step();
    };
    const team = {
      threadMilliseconds: 0,
      mostBytes: bytes,
      recruit: async (threads) => Math.min(threads, 3),
      waitForNews: async () => void Atomics.load(new Int32Array(1), 0),
      send(job, count, hear) {
        for (const own of helperKernels.slice(0, count)) {
          const work = takePart(own, job);
          helpers.add(function step() {
            const { done, value } = work.next();
            if (done) helpers.delete(step);
            if (value) hear(spoil(value));
            if (value?.fingerprint !== undefined) parts++;
          });
        }
      },
    };
    const { load } = Atomics;
    let isInHelper = false;
    const spy = vi.spyOn(Atomics, "load").mockImplementation((...args) => {
      if (!isInHelper) {
        isInHelper = true;
        runHelpers();
        isInHelper = false;
      }
      return load(...args);
    });
    const pairs = pairsOf(map, piece, questions);
    try {
      for (const awaited of answerPairs(kernel, pairs, { ...settings, team })) await awaited;
    } finally {
      spy.mockRestore();
    }
    expect(judge(map, piece, questions, pairs, settings).found).toEqual(alone);
    return { parts, found: alone };
  }

  it.each(["knight", "horse", "zebra", "a one-way piece with legs"])("finds what one thread does: %s", async (name) => {
    const random = seeded(name.length);
    const map = scattered(100, 90, 12, random);
    const questions = questionsOn(map, random, 20_000, 4).map((question) =>
      random(20) === 0
        ? { ...question, skipped: random(9) - 1 }
        : { ...question, maxMoves: random(3) ? 30 : undefined },
    );
    expect((await checkTogether(map, PIECES[name], questions, { laneBytes: 9000 * 64 })).parts).toBe(2);
  });

  it("covers every hub when a cluster does not fit its lanes", async () => {
    const piece = { moves: [{ leap: [0, 300] }, { leap: [0, -1] }, { leap: [1, 0] }, { leap: [-1, 0] }] };
    const map = scattered(12, 700, 3, seeded(4));
    expect((await checkTogether(map, piece, questionsOn(map, seeded(4), 20_000, 4))).parts).toBeGreaterThan(0);
  });

  const random = seeded(11);
  const open = scattered(150, 150, 3, random);
  const squares = (count) => Array.from({ length: count }, () => [random(150), random(150)]);
  const fans = [...everyPair(squares(6), squares(500)), ...squares(9).map((from, row) => ({ from, to: [row, 149] }))];

  it("divides shared searches, and leaves the single ones", async () => {
    const { parts, found } = await checkTogether(open, "knight", fans, { searchCost: 20_000 });
    expect([parts > 0, found.includes(UNANSWERED)]).toEqual([true, true]);
  });

  it("is not called where the memory does not allow two", async () => {
    expect((await checkTogether(open, "knight", fans, {}, { bytes: 30e6 })).parts).toBe(0);
  });

  it("fails rather than answer, should two plans differ", async () => {
    const spoil = (part) => ({ ...part, fingerprint: 1 });
    await expect(checkTogether(open, "knight", fans, {}, { spoil })).rejects.toThrow("different plans");
  });
});

describe("the tracer", () => {
  /** Replays the paths of some of the questions. Returns the methods that traced them, and in how many rounds. */
  function checkPaths(map, piece, questions, bytes) {
    const pairs = pairsOf(map, piece, questions);
    const tracer = new Tracer(kernel, pairs, map.blocked.length, bytes);
    [...tracer.measure()];
    solver.takeMethods();
    const [found, expected, call] = [movesOf(pairs), judged(map, piece, questions), kernel.calls()];
    let [rounds, replayed] = [0, 0];
    for (let index = 0, end = 0; index < pairs.count; index++) {
      if (index === end) {
        const work = tracer.trace(index);
        for (end = undefined, rounds++; end === undefined; ) end = work.next().value;
      }
      if (index % 20 > 0 || !call.hasTrace(index)) continue;
      expect(found[index]).toBe(expected[index]);
      call.copyTrace(index, pairs.end);
      const numbers = kernel.words.subarray(pairs.end / 4);
      const path = Array.from({ length: found[index] + 1 }, (_, step) => [numbers[2 * step], numbers[2 * step + 1]]);
      assertLegalPath({ ...map, piece, ...questions[index] }, path);
      replayed++;
    }
    expect(replayed).toBeGreaterThan(expected.filter((moves) => moves > 0).length / 40);
    return { rounds, methods: solver.takeMethods() };
  }

  it.each(["knight", "horse", "shogi-knight", "gnu"])("gives shortest paths through hubs: %s", (piece) => {
    const random = seeded(9);
    const map = scattered(50, 50, 10, random);
    const { rounds, methods } = checkPaths(map, piece, questionsOn(map, random, 12_000), 60_000);
    expect(methods).toContain("separator");
    if (piece !== "shogi-knight") expect(rounds).toBeGreaterThan(1);
  });

  it("gives shortest paths from a shared start and to a shared target", () => {
    const random = seeded(10);
    const map = scattered(30, 30, 15, random);
    const squares = drawn(30, 30, () => random(2)).blocked;
    const questions = [...everyPair([[3, 4]], squares), ...everyPair(squares, [[20, 21]])];
    expect(checkPaths(map, "horse", questions).methods).toEqual(["shared search"]);
  });
});
