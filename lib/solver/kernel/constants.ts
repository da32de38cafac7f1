// What both the kernel and the TypeScript know. Both import this file.

// The kinds of piece. From KNIGHT_LEAPS on the formula holds, and from KNIGHT on there are methods written for it.
export const OTHER_PIECE = 0;
export const KNIGHT_LEAPS = 1;
export const KNIGHT = 2;
export const HORSE = 3;

/** The pieces that a kernel holds at a time: a block's, and as many more. */
export const PIECE_SLOTS = 128;
/** Of one piece, with their turns and mirror images. */
export const MOST_MOVES = 512;

export const TINY_SIDE = 10;
export const MOST_TINY_GROUPS = 8;
/** For one group of moves in one direction: two vectors for each of the 130 numbers of tiny.ts. */
export const TINY_GROUP_BYTES = 130 * 32;

/** In a column of moves: the question is for the planner, or once that has ended, for a single search. */
export const UNANSWERED = -2;
