import { isUtf8 } from "node:buffer";
import { open } from "node:fs/promises";
import { basename } from "node:path";

/** Formats that are not worth reading through for text. */
const MEDIA =
  "png jpg jpeg gif webp avif ico bmp tif tiff psd mp3 mp4 mov mkv avi webm wav flac ogg ttf otf woff woff2 zip gz tgz " +
  "bz2 xz zst 7z jar whl iso dmg o so dylib dll exe wasm class pyc parquet npy npz h5 ckpt onnx safetensors gguf";
export const SKIP_MEDIA = [`--type-add=media:*.{${MEDIA.replaceAll(" ", ",")}}`, "--type-not=media"];

const PROSE_OR_DATA = [
  /\.(?:md|markdown|rst|txt|adoc|json[c5l]?|ya?ml|toml|ini|cfg|lock|sum|csv|tsv|log|snap|map|svg|po|patch|diff)$/,
  /^(?:README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUT|CHANGE|HISTORY|NEWS|TODO|VERSION|CODEOWNERS|INSTALL)[A-Z_-]*$/,
  /^\.(?:\w*ignore|git\w+|editorconfig|mailmap|npmrc|nvmrc|\w+-versions?|env(?:\..*)?)$/,
];
const CODE_IN_TEXT_FILE = "CMakeLists.txt";

/** By its name. Whatever is not known to be prose or data may be code. */
export function mayBeCode(path: string): boolean {
  const name = basename(path);
  return name === CODE_IN_TEXT_FILE || !PROSE_OR_DATA.some((form) => form.test(name));
}

export function isTemplate(path: string): boolean {
  return /\.(?:ejs|eta|hbs|handlebars|mustache|njk|pug|jade|liquid|jinja2?|j2|mako)$/i.test(path);
}

const SAMPLE_BYTES = 64 * 1024;
const STRAY_NULS = { count: 3, share: 0.01 };

/** Whether a file that holds a NUL is binary data, and not text with a stray one. */
export async function looksBinary(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(SAMPLE_BYTES)).finally(() => file.close());
  // A sample that was cut may end inside a character.
  const end = bytesRead < SAMPLE_BYTES ? bytesRead : buffer.lastIndexOf("\n") + 1 || bytesRead;
  const sample = buffer.subarray(0, end);
  const nuls = sample.filter((byte) => byte === 0).length;
  return nuls > 0 && (!isUtf8(sample) || nuls > Math.max(STRAY_NULS.count, STRAY_NULS.share * sample.length));
}
