// Bash evaluates a variable's text as arithmetic too, and runs any `$(…)` in an array index that it meets there.
// So arithmetic is only safe on values that are proven to be numbers.
import type { ArithmeticWord, ParameterExpansionPart, TestBinaryExpression, TestUnaryExpression, Word } from "unbash";
import { ALLOW, confirm, type Ruling, strictest } from "../ruling.ts";
import { isNumeric } from "./content.ts";
import { isVariableName, type Variables } from "./variables.ts";
import { contentOf } from "./words.ts";

const NUMERIC_COMPARISON = /^-(?:eq|ne|lt|le|gt|ge)$/;

export function notANumber(text: string): Ruling {
  return confirm(`arithmetic on ${text} can run commands that are hidden in its value`);
}

export function judgeOperand({ value }: Pick<ArithmeticWord, "value">, variables: Variables): Ruling {
  const text = value.trim();
  const isNumber =
    /^(?:-?\d+|0x[\da-f]+|\$\{#\w+(?:\[@\])?\})$/i.test(text) ||
    isNumeric(variables.contentOf(text.replace(/^\$\{(\w+)\}$|^\$(.+)$/, "$1$2")));
  return isNumber ? ALLOW : notANumber(text);
}

export function judgeTest(test: TestUnaryExpression | TestBinaryExpression, variables: Variables): Ruling {
  if (test.type === "TestBinary") {
    if (!NUMERIC_COMPARISON.test(test.operator)) return ALLOW;
    return strictest([test.left, test.right].map((word) => judgeNumber(word, variables)));
  }
  const namesVariable = test.operator === "-v" || test.operator === "-R";
  return namesVariable && !isVariableName(test.operand.text) ? notANumber(test.operand.text) : ALLOW;
}

export function judgeParameter(part: ParameterExpansionPart, variables: Variables): Ruling {
  const { prefix, index, operation, text } = part;
  const evaluates = operation?.type === "Transform" && operation.operand.text === "P";
  const assigns = operation?.type === "Default" && operation.operator.endsWith("=");
  if (prefix === "!" || evaluates || assigns || operation?.type === "Unknown") {
    return confirm(`${text} can set a variable or run commands that are hidden in one`);
  }
  const subscript = index && !/^[@*]$/.test(index.text) ? index : undefined;
  const slice = operation?.type === "Slice" ? operation : undefined;
  const numbers = [subscript, slice?.offset, slice?.length];
  return strictest(numbers.map((word) => (word?.text ? judgeNumber(word, variables) : ALLOW)));
}

function judgeNumber(word: Word, variables: Variables): Ruling {
  return contentOf(word, variables) === "number" ? ALLOW : judgeOperand({ value: word.text }, variables);
}
