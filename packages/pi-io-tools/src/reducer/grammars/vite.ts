import { FOREIGN_FRAME, type Grammar } from "../grammar.ts";

const ASSET = /^\S.*? ([\d,.]+) kB(?: +│.*)?$/;
const LARGEST_ASSETS = 5;

export const vite: Grammar = {
  name: "vite",
  family: "build",
  signature: /^vite v\d\S* building /m,
  start(digest) {
    let built = false;
    let failed = false;
    const largest: { at: number; size: number; line: string }[] = [];
    const readError = (line: string): void => {
      if (/^ *\.\.\.$/.test(line)) digest.degraded = "Vite showed only some of its errors";
      if (FOREIGN_FRAME.test(line)) digest.noise("library stack frames");
      else if (/^ *(?:\d* ?│|─+╯|$)/.test(line)) digest.noise("source and note lines");
      else if (/^ +at /.test(line)) digest.detail(line);
      else digest.main(line);
    };
    return {
      read(line) {
        const size = ASSET.exec(line)?.[1];
        if (/^(?:✓ (?:built in|\d+ modules)|[✗x] Build failed|error during build:)/.test(line)) {
          built ||= line.startsWith("✓ built");
          failed ||= !line.startsWith("✓");
          digest.summary(line);
        } else if (failed) readError(line);
        else if (size) {
          const asset = { at: digest.at, size: Number(size.replaceAll(",", "")), line };
          largest.push(asset);
          largest.sort((a, b) => b.size - a.size);
          for (const smaller of largest.splice(LARGEST_ASSETS))
            digest.spare("smaller assets", smaller.line, smaller.at);
        } else if (/^(?:transforming|rendering chunks|computing gzip size)\b/.test(line))
          digest.noise("progress lines");
        else digest.other(line);
      },
      finish() {
        for (const { line, at } of largest) digest.main(line, at);
        return failed ? "failed" : built ? "passed" : "mismatch";
      },
    };
  },
};
