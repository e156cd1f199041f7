// The structure of a position, from the text that the library prints for it.

export function splitOutsideBrackets(text: string, separator: string): string[] {
  const pieces = [""];
  let depth = 0;
  for (const [token] of text.matchAll(/"(?:\\.|[^"\\])*"|./gsu)) {
    depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    if (depth === 0 && token === separator) pieces.push("");
    else pieces[pieces.length - 1] += token;
  }
  return pieces.map((piece) => piece.trim());
}

/** The parts that moves are numbered by: those inside `misere(...)`, if that is the whole position. */
export function outline(position: string): { isMisere: boolean; isSum: boolean } {
  const isSum = (text: string) => splitOutsideBrackets(text, "+").length > 1;
  const isMisere = position.startsWith("misere(") && !isSum(position);
  return { isMisere, isSum: isSum(isMisere ? position.slice("misere(".length, -1) : position) };
}
