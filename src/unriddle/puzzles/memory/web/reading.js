// Read starting numbers as the command does. What is read here, it reads the same.

const LEAD_IN =
  /^(?:[a-z ]{0,20}input (?:is|was)(?: still)?:?|(?:start[a-z]*|numbers|data|input) *[:=])/i;
const QUOTED = /^(["'`])([^"'`]+)\1$/;
const BRACKETED = /^(?:\[(.*)\]|\((.*)\)|\{(.*)\}|\|(.*)\|)$/;
const NUMBER = /^(["']?) *\+?(\d+)(?:\.(?:0{0,2}|0{4,}))? *\1$/; // 7.000 may be 7,000
const ONE_NUMBER = /^[1-9]\d{0,2}(,\d{3})+$/;
const THOUSANDS = /(?<![\d.])[1-9]\d{0,2}[, ]0\d\d(?![\d.])/;

/**
 * Return the numbers, with any doubt about them, or else the problem.
 * @param {string} typed
 * @returns {{numbers: number[], doubt: string} | {problem: string}}
 */
export function readStarts(typed) {
  const plain = typed
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[\u2018\u2019]/g, "'")
    .replace(/[\u201c\u201d]/g, '"')
    .trim();
  const list = plain
    .replace(LEAD_IN, "")
    .replace(/\.$/, "")
    .trim()
    .replace(QUOTED, "$2")
    .replace(/[,;\s]+$/, "")
    .replace(BRACKETED, "$1$2$3$4")
    .replace(/[,;\s]+$/, "")
    .trim();
  if (list.includes(",0") && ONE_NUMBER.test(list)) {
    return {
      problem: `Commas mark thousands here. For one number, type ${list.replaceAll(",", "")}.`,
    };
  }
  const separator = [",", ";", "|"].find((each) => list.includes(each)) ?? /\s+/;
  const numbers = list.split(separator).map((word) => Number(NUMBER.exec(word.trim())?.[2]));
  if (numbers.some(Number.isNaN))
    return { problem: "Type whole numbers with commas between, as in 0,3,6." };
  const [grouped] = THOUSANDS.exec(list) ?? [];
  const doubt = `${grouped} is read as two numbers. If it is one, leave out the separator.`;
  return { numbers, doubt: grouped ? doubt : "" };
}
