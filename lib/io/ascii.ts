// Each stands alone, so that the bundler writes its value wherever it is used.
export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const RETURN = 0x0d;
export const CTRL_Z = 0x1a;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const ZERO = 0x30;
export const DELETE = 0x7f;
