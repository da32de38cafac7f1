// Answers the pairs of a board region by region, each by the method that is expected to cost least: a separator, after
// which the region falls apart; searches that pairs share; or single searches, which are left to the caller.
import type { Kernel } from "../wasm/instance.ts";
import { Costs, FEWEST_LANES, MOST_LANES } from "./costs.ts";

/** The functions of kernel/many that work on regions. Each is explained where it is defined. */
interface Calls {
  listMembers(freeSquares: number): void;
  beginSplit(firstMember: number, endMember: number, firstPair: number, endPair: number): void;
  findRegions(): number;
  sortIntoRegions(firstPair: number, endPair: number): void;
  endSplit(): number;
  regionDepth(endMember: number): number;
  groupAddress(): number;

  findSeparator(firstMember: number, endMember: number): number;
  beginCluster(): void;
  gatherAllHubs(): number;
  gatherHubs(most: number, radius: number): number;
  beginHubSweep(direction: number): void;
  spreadHubSweep(direction: number): number;
  reserveLanes(bytes: number): void;
  beginLanes(direction: number, hubs: number): void;
  relaxLanes(direction: number): number;
  shareRows(direction: number): number;
  routeThroughHubs(firstPair: number, endPair: number): number;
  removeCluster(): number;

  countFans(firstPair: number, endPair: number, enough: number): number;
  sortIntoFans(firstPair: number, endPair: number): number;
  beginFan(index: number): void;
  searchFan(): number;
  handBack(first: number, end: number): void;
}

/** Stretches of the kernel's lists of pairs and of squares. */
interface Region {
  firstPair: number;
  endPair: number;
  firstMember: number;
  endMember: number;
}

/** Work that pauses after each slice. With a team, it may give something to wait for before it is resumed. */
export type Work<Result = void> = Generator<Promise<void> | undefined, Result, void>;

/** All that the plan depends on, beside the kernel's graph and pairs. */
export interface Task {
  freeSquares: number;
  pairs: number;
  edges: number;
  reversible: boolean;
  laneBytes: number;
  /** What a single search costs. */
  alone: number;
}

/** Says which steps of the plan are this thread's. Their tickets rise, and each goes to one thread. */
export interface Claims {
  threads: number;
  claim(ticket: number): boolean;
}

const ALL_STEPS: Claims = { threads: 1, claim: () => true };

const [FORWARD, BACKWARD] = [1, 2];
const GROUP_WORDS = 4;
export const SLICE = 16_384;
/** Hubs further apart than this seldom fit the lanes of one cluster, and make its search go back often. */
const RADIUS = 90;
const FINGERPRINT_PRIME = 0x01000193;

/** Does work that has no team, without its pauses. */
export function withoutPauses<Result>(work: Work<Result>): Result {
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}

/** Calls `step` on a long stretch a slice at a time. */
export function* inSlices(first: number, end: number, step: (first: number, end: number) => void): Work {
  for (let at = first; at < end; at += SLICE) {
    step(at, Math.min(at + SLICE, end));
    yield;
  }
}

export class Dissection {
  /** Of the plan. It is the same on every thread. */
  fingerprint = 0;
  /** The stretches of pairs that are cheaper to search one by one: first, end, first, end… */
  private readonly handedBack: number[] = [];
  private readonly call: Calls;
  private readonly costs: Costs;
  private readonly directions: readonly number[];
  private readonly board: Region;
  private readonly regions: Region[] = [];
  private claims = ALL_STEPS;
  private tickets = 0;
  private visited = 0;

  constructor(
    private readonly kernel: Kernel,
    readonly task: Task,
  ) {
    const { freeSquares, pairs, edges, reversible, laneBytes } = task;
    this.call = kernel.calls<Calls>();
    this.costs = new Costs(edges / Math.max(freeSquares, 1), reversible, laneBytes);
    this.directions = reversible ? [FORWARD] : [FORWARD, BACKWARD];
    this.board = { firstPair: 0, endPair: pairs, firstMember: 0, endMember: freeSquares };
  }

  /** About what `answer` will cost, or 0 if that is no more than `least`, or is mostly left to single searches. */
  costAbove(least: number): number {
    const { costs, board } = this;
    const { freeSquares, pairs, alone } = this.task;
    const cost = costs.dissection(freeSquares, pairs, Math.sqrt(freeSquares), alone);
    if (cost <= least || pairs * alone <= least) return 0;
    const lower = Math.min(cost, this.costOfFans(board, cost));
    return lower > least && lower < pairs * alone ? lower : 0;
  }

  /** Every thread splits the largest regions, and they divide the searches in those. A smaller one goes to one, whole. */
  *answer(claims = ALL_STEPS): Work {
    const { board, costs } = this;
    const { freeSquares, pairs } = this.task;
    this.claims = claims;
    if (this.searchesCostLess(board, 2 * costs.split(freeSquares, pairs))) return yield* this.search(board);
    yield;
    this.call.listMembers(freeSquares);
    this.call.reserveLanes(Math.min(freeSquares * MOST_LANES, costs.laneBytes));
    yield* this.split(board);
    if (claims.threads === 1) return yield* this.answerRegions();

    const shareOf = (region: Region): number =>
      Math.max((region.endMember - region.firstMember) / freeSquares, (region.endPair - region.firstPair) / pairs);
    const small: Region[] = [];
    for (let region = this.regions.pop(); region; region = this.regions.pop()) {
      if (shareOf(region) * 2 * claims.threads > 1) yield* this.answerRegion(region);
      else small.push(region);
    }
    for (const region of small.sort((one, other) => shareOf(other) - shareOf(one))) {
      this.claims = claims;
      if (!claims.claim(this.takeTickets(1, region.firstMember))) continue;
      this.claims = ALL_STEPS;
      this.regions.push(region);
      yield* this.answerRegions();
    }
  }

  /** Leaves their questions to single searches. Call it last, because a question may have other pairs. */
  handBackAll(): void {
    const { handedBack } = this;
    for (let at = 0; at < handedBack.length; at += 2) this.call.handBack(handedBack[at], handedBack[at + 1]);
  }

  /** Returns the first of so many, for steps that all threads come to. `trait` is anything that they must agree on. */
  private takeTickets(count: number, trait: number): number {
    if (this.claims === ALL_STEPS) return 0;
    this.tickets += count;
    this.fingerprint = Math.imul(this.fingerprint ^ this.tickets, FINGERPRINT_PRIME) ^ trait;
    return this.tickets - count;
  }

  /** Counts squares or pairs that have been visited. A pause after each small step would cost more than the step. */
  private isPauseDue(visited: number): boolean {
    this.visited += visited;
    if (this.visited < SLICE) return false;
    this.visited = 0;
    return true;
  }

  private *answerRegions(): Work {
    for (let region = this.regions.pop(); region; region = this.regions.pop()) yield* this.answerRegion(region);
  }

  private *answerRegion(region: Region): Work {
    const hubs = yield* this.chooseSeparator(region);
    if (hubs === 0) return yield* this.search(region);
    yield* this.routeThroughSeparator(region, hubs);
    yield* this.split(region);
  }

  /** The number of hubs, or 0 where searches cost less. */
  private *chooseSeparator(region: Region): Work<number> {
    const [squares, pairs] = [region.endMember - region.firstMember, region.endPair - region.firstPair];
    const costWith = (hubs: number): number => this.costs.dissection(squares, pairs, hubs, this.task.alone);
    if (this.searchesCostLess(region, costWith(1))) return 0;
    if (this.isPauseDue(pairs)) yield;
    const hubs = this.call.findSeparator(region.firstMember, region.endMember);
    if (this.isPauseDue(squares)) yield;
    return hubs === 0 || this.searchesCostLess(region, costWith(hubs)) ? 0 : hubs;
  }

  private searchesCostLess(region: Region, cost: number): boolean {
    return (region.endPair - region.firstPair) * this.task.alone <= cost || this.costOfFans(region, cost) <= cost;
  }

  /** Of shared searches for a region's pairs. They are counted only until they cost more than `enough`. */
  private costOfFans({ firstPair, endPair, firstMember, endMember }: Region, enough: number): number {
    const [squares, pairs] = [endMember - firstMember, endPair - firstPair];
    const most = Math.min(pairs, Math.ceil(enough / this.costs.fan(squares, 1)) + 1);
    return this.costs.fans(squares, pairs, this.call.countFans(firstPair, endPair, most));
  }

  private *split({ firstPair, endPair, firstMember, endMember }: Region): Work {
    const { call } = this;
    call.beginSplit(firstMember, endMember, firstPair, endPair);
    while (!call.findRegions()) yield;
    if (endPair - firstPair > SLICE) yield* inSlices(firstPair, endPair, call.sortIntoRegions);
    else call.sortIntoRegions(firstPair, endPair);
    const count = call.endSplit();
    const { words } = this.kernel;
    for (let index = 0, at = call.groupAddress() >>> 2; index < count; index++, at += GROUP_WORDS) {
      this.regions.push({
        firstPair: words[at],
        endPair: words[at + 1],
        firstMember: words[at + 2],
        endMember: words[at + 3],
      });
    }
  }

  private *routeThroughSeparator(region: Region, hubs: number): Work {
    const { call } = this;
    const most = this.costs.clusterSize(region.endMember - region.firstMember);
    const isCompact = call.regionDepth(region.endMember) <= RADIUS;
    const firstTicket = this.takeTickets(hubs, region.endPair);
    for (let left = hubs, radius = RADIUS; left > 0; ) {
      const size =
        isCompact && radius === RADIUS && left <= most ? call.gatherAllHubs() : yield* this.gather(left, most, radius);
      // After a cluster that did not fit, this thread's are no longer the others', so it measures all that are left.
      if (radius === RADIUS && !this.claims.claim(firstTicket + hubs - left)) {
        left = call.removeCluster();
      } else if (yield* this.measureCluster(size)) {
        for (let at = call.routeThroughHubs(region.firstPair, region.endPair); at < region.endPair; ) {
          yield;
          at = call.routeThroughHubs(at, region.endPair);
        }
        if (this.isPauseDue(region.endMember - region.firstMember)) yield;
        left = call.removeCluster();
      } else {
        radius >>= 1;
      }
    }
  }

  /** Shares the hubs that are left evenly among the fewest clusters, and gathers one. Returns its size. */
  private *gather(left: number, most: number, radius: number): Work<number> {
    const share = Math.ceil(left / Math.ceil(left / most) / FEWEST_LANES) * FEWEST_LANES;
    this.call.beginCluster();
    for (;;) {
      const size = this.call.gatherHubs(radius === 0 ? 1 : Math.min(share, most), radius);
      if (size > 0) return size;
      yield;
    }
  }

  /** Finds the moves between the cluster's hubs and every square. Returns false if they do not fit the lanes. */
  private *measureCluster(size: number): Work<boolean> {
    const { call } = this;
    for (const direction of this.directions) {
      call.beginHubSweep(direction);
      while (!call.spreadHubSweep(direction)) yield;
      call.beginLanes(direction, size);
      while (!call.relaxLanes(direction)) yield;
      if (!call.shareRows(direction)) return false;
    }
    return true;
  }

  private *search({ firstPair, endPair, firstMember, endMember }: Region): Work {
    const { call } = this;
    const fans = call.sortIntoFans(firstPair, endPair);
    const firstTicket = this.takeTickets(fans, endPair);
    for (let index = 0, at = call.groupAddress() >>> 2; index < fans; index++, at += GROUP_WORDS) {
      if (!this.claims.claim(firstTicket + index)) continue;
      const { words } = this.kernel;
      const pairs = words[at + 1] - words[at];
      if (pairs * this.task.alone < this.costs.fan(endMember - firstMember, pairs)) {
        this.handBack(words[at], words[at + 1]);
        continue;
      }
      call.beginFan(index);
      while (!call.searchFan()) yield;
      if (this.isPauseDue(endMember - firstMember + pairs)) yield;
    }
  }

  private handBack(first: number, end: number): void {
    if (this.handedBack.at(-1) === first) this.handedBack[this.handedBack.length - 1] = end;
    else this.handedBack.push(first, end);
  }
}
