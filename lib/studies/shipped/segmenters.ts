export const SEGMENTERS: Record<string, object> = {};
