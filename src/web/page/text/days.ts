/** An entry's id starts with its day and time in the workspace's zone, which is the one that its folder goes by. */
export function whenOf(id: string): { day: string; time: string } {
  return { day: id.slice(0, 10), time: `${id.slice(11, 13)}:${id.slice(13, 15)}` };
}

export function dayName(day: string, style: "long" | "short" = "long"): string {
  const parts: Intl.DateTimeFormatOptions = style === "long" ? { weekday: "long", year: "numeric" } : {};
  return new Date(day).toLocaleDateString("en-GB", { ...parts, day: "numeric", month: style, timeZone: "UTC" });
}
