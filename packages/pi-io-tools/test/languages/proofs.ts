// What each server has to show through Pi: files, steps and the paths that change, for `expectThroughPi`.

const rename = (path, line, name, newName) => ["rename", { path, line, name, newName, apply: true }];
const bundle = (path, symbol, used) => [
  "read",
  { path, symbol },
  new RegExp(`-- uses ${used}[\\s\\S]*Bundle complete: 1 dependency`),
];

export const GO_PROOF = {
  files: {
    "go/go.mod": "module m\n\ngo 1.22\n",
    "go/lid.go": `package m
type Closer interface{ «Lower|Shut»() }
type Lid struct{}
func (Lid) «Lower|Shut»() {}
func «weigh|measure»() int { return 1 }
func Total() int { return «weigh|measure»() }
type Form struct {
	Word  string \`json:"word"\`
	Again string \`json:"again" validate:"eqfield=Word"\`
}
`,
    "go/tagged.go": "//go:build integ\n\npackage m\n\nvar _ = «weigh|measure»()\n",
  },
  steps: [
    ["refs", { path: "go/lid.go", line: 2, name: "Lower" }, /2 binding-proven[\s\S]*Closure: complete/],
    bundle("go/lid.go", "Total", "function weigh"),
    [...rename("go/lid.go", 4, "Lower", "Shut"), /^Renamed.*2 occurrences/],
    [...rename("go/lid.go", 5, "weigh", "Total"), /^Rename blocked[\s\S]*already declared/],
    [...rename("go/lid.go", 5, "weigh", "measure"), /^Renamed.*3 occurrences[\s\S]*By elimination: 1.*tagged\.go/],
    [...rename("go/lid.go", 8, "Word", "Secret"), /^Rename blocked[\s\S]*looked up at run time[\s\S]*eqfield/],
  ],
  changed: ["go/lid.go", "go/tagged.go"],
};

export const C_PROOF = {
  files: {
    "c/compile_flags.txt": "-Wall\n",
    "c/a.c": `#define TWICE(x) ((x) * 2)
static int «weigh|measure»(void) { return 1; }
int total(void) { return «weigh|measure»(); }
int both(void) { return TWICE(«weigh|measure»()); }
#ifdef _WIN32
int other(void) { return «weigh|measure»(); }
#endif
`,
    "c/b.cpp": `struct Base { virtual void «close|shut»() {} };
struct Lid : Base { void «close|shut»() override; };
void Lid::«close|shut»() {}
struct Door { void close() {} };
int size() { return «1|absent»; }
`,
  },
  steps: [
    ["refs", { path: "c/a.c", line: 2, name: "weigh" }, /4 binding-proven[\s\S]*Closure: complete/],
    bundle("c/a.c", "total", "function weigh"),
    [...rename("c/a.c", 2, "weigh", "total"), /^Rename blocked[\s\S]*already declared/],
    [...rename("c/a.c", 2, "weigh", "measure"), /^Renamed.*4 occurrences[\s\S]*By elimination: 1.*a\.c:6/],
    [...rename("c/b.cpp", 3, "close", "shut"), /^Renamed.*3 occurrences/],
    [
      "edit",
      { path: "c/b.cpp", edits: [{ oldText: "return 1", newText: "return absent" }] },
      /1 new error, by clangd[\s\S]*undeclared identifier 'absent'/,
    ],
  ],
  changed: ["c/a.c", "c/b.cpp"],
};

/** Offline and with an empty `CARGO_HOME`, rust-analyzer expands the macros of `core`, but not `println!`. */
export const RUST_PROOF = {
  files: {
    "src/bin/lid.rs": `trait Closer { fn «close|shut»(&self); }
struct Lid;
impl Closer for Lid { fn «close|shut»(&self) {} }
fn «weigh|measure»() -> u8 { 1 }
fn total() -> u8 { «weigh|measure»() }
#[cfg(windows)]
fn other() -> u8 { «weigh|measure»() }
fn main() {
    let «size|width» = total();
    core::format_args!("{«size|width»} {}", «size|width»);
}
`,
  },
  steps: [
    bundle("src/bin/lid.rs", "total", "function weigh"),
    [...rename("src/bin/lid.rs", 3, "close", "shut"), /^Renamed.*2 occurrences/],
    [...rename("src/bin/lid.rs", 4, "weigh", "total"), /^Rename blocked[\s\S]*already declared/],
    [...rename("src/bin/lid.rs", 4, "weigh", "measure"), /^Renamed.*3 occurrences/],
    [...rename("src/bin/lid.rs", 9, "size", "width"), /^Renamed.*3 occurrences/],
  ],
  changed: ["src/bin/lid.rs"],
};

export const JAVA_PROOF = {
  files: {
    "src/main/java/Lid.java": `interface Closer { void «close|shut»(); }
class Lid implements Closer {
  @Override public void «close|shut»() {}
  int weigh() { return 1; }
  int total() { return weigh(); }
}
`,
  },
  steps: [
    ["refs", { path: "src/main/java/Lid.java", name: "weigh" }, /2 binding-proven[\s\S]*Closure: complete/],
    bundle("src/main/java/Lid.java", "Lid.total", "method Lid.weigh"),
    [...rename("src/main/java/Lid.java", 3, "close", "shut"), /^Renamed.*2 occurrences/],
    [...rename("src/main/java/Lid.java", 4, "weigh", "total"), /^Rename blocked[\s\S]*Collision/],
  ],
  changed: ["src/main/java/Lid.java"],
};
