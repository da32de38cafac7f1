// What the planner, its dissection, its team and the tracer may call.
export { beginCopiedPairs, copiedAreas, mergeMoves, rebasePairs, theirMovesRoom } from "./copies";
export { beginFan, countFans, searchFan, sortIntoFans } from "./fans";
export { beginGraph, edgeCount, linkSquares, moveTable, readSquares } from "./graph";
export {
  beginCluster,
  beginHubSweep,
  gatherAllHubs,
  gatherHubs,
  removeCluster,
  routeThroughHubs,
  spreadHubSweep,
} from "./hubs";
export { beginLanes, relaxLanes, reserveLanes, shareRows } from "./lanes";
export {
  addPairs,
  applyLimits,
  beginPairs,
  countUnanswered,
  groupAddress,
  handBack,
  pairCount,
  setQuestions,
} from "./pairs";
export { beginSplit, endSplit, findRegions, listMembers, regionDepth, sortIntoRegions } from "./regions";
export { findSeparator } from "./separators";
export { beginTraces, chooseTraces, copyTrace, hasTrace, prepareTraces, traceLimits, traceMoves } from "./traces";
