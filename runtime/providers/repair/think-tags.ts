export const THINK_OPEN = "<think>";
export const THINK_CLOSE = "</think>";
