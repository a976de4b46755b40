/** One file in each language that has no packaged server, with what the syntax alone must make of it. */
export const SAMPLES = [
  {
    path: "a_test.go",
    text: `package a

const (
	// One is 1.
	One = 1
)

type Box[T any] struct {
	size int
}

// Open opens.
func (b *Box[T]) Open(n int) error {
	var local = fmt.Sprint(n)
	fmt.Println(local)
	return nil
}

func TestOpen(t *testing.T) {
	t.Run("with one", func(t *testing.T) {})
}
`,
    map: [
      "5 const One",
      "8-10 struct Box",
      "9  field size",
      "13-17 method Box.Open(n int)",
      "19-21 test TestOpen",
      "20  test with one",
    ],
    spellings: {
      "Box.Open": "12-17",
      "(*Box).Open": "12-17",
      "(b *Box[T]) Open": "12-17",
      Open: "12-17",
      One: "4-5",
      "with one": "20-20",
    },
    patterns: {
      "fmt.Println($A)": /: 1 match[\s\S]*in method Box\.Open/,
      "fmt.$F($$$)": /: 2 matches/,
      "Println($$$)": /1 more would match with a qualifier/,
      "return nil": /: 1 match/,
      "func $F($$$) { $$$ }": /: 1 match/,
    },
    broken: [
      ["nil\n}", "nil\n"],
      ["Println(local)", "Println(local"],
    ],
    valid: [
      ["fmt.Sprint(n)", "``"],
      ["fmt.Sprint(n)", "new(n + 1)"],
      ["const (", "func empty() {\n\tfor {\n\n\n\n\n\n\t}\n\t; if true {}\n}\nconst ("],
      ["const (", "type Set[T any] = map[T]bool\nconst ("],
    ],
  },
  {
    path: "a.rs",
    text: `//! The crate.
pub struct Box<T> {
    size: T,
}

impl<T> Box<T> {
    /// Opens.
    #[inline]
    pub fn open(&self, n: u8) {
        println!("{}", shout(n));
        let all = vec![shout(1); 2];
    }
}
impl<T> fmt::Display for Box<T> {
    fn fmt(&self) {}
}
impl<T> Debug for Box<T> {
    fn fmt(&self) {}
}
#[tokio::test]
async fn opens() { assert_eq!(vec![shout(2)], 1); }
`,
    map: [
      "2-4 struct Box",
      "3  field size",
      "6-13 impl Box",
      "8-12  method open(&self, n: u8)",
      "14-16 impl Box: Display",
      "15  method fmt(&self)",
      "17-19 impl Box: Debug",
      "18  method fmt(&self)",
      "20-21 test opens",
    ],
    spellings: {
      Box: "2-4",
      "Box.open": "7-12",
      "Box::open": "7-12",
      "Box<T>::open": "7-12",
      "<Box as Debug>::fmt": "18-18",
      "impl Display for Box": "14-16",
    },
    patterns: {
      "shout($A)": /: 2 matches[\s\S]*in method Box\.open[\s\S]*Not searched, in macros.*a\.rs:11\]/,
      'println!("{}", $A)': /: 1 match/,
      "vec![$$$]": /: 2 matches/,
      "println($$$)": /: No matches/,
      "let $A = $B;": /: 1 match/,
      "fn fmt($$$) { $$$ }": /: 2 matches/,
    },
    broken: [["2];\n    }", "2];\n"]],
    valid: [
      [
        "impl<T> Box<T> {",
        'unsafe extern "C" {\n    pub safe fn f();\n}\nmacro_rules! m { (~ $) => {}; }\nimpl<T> Box<T> {',
      ],
      ["let all =", 'if let Some(a) = b && let [c] = a { &raw const c; }\nlet f = async || c"x";\nlet all ='],
      ["n: u8) {", "n: u8) -> impl Sized + use<T> {"],
    ],
  },
  {
    path: "Box.java",
    text: `public class Box {
    private int size = 1;

    Box() {}

    /** Opens. */
    @Override
    public void open(int n) {
        System.out.println(shout(n));
    }

    void open(String name, int n) {}

    @Test
    void opens() {}

    record Lid(int width) {}
}
`,
    map: [
      "1-18 class Box",
      "2  field size",
      "4  constructor Box()",
      "7-10  method open(int n)",
      "12  method open(String name, int n)",
      "14-15  test opens",
      "17  record Lid(int width)",
    ],
    spellings: {
      Box: "1-18",
      "Box.Box": "4-4",
      "Box.open(int)": "6-10",
      "Box#open(String, int)": "12-12",
      "Box::opens": "14-15",
    },
    patterns: {
      "shout($A)": /: 1 match[\s\S]*in method Box\.open/,
      "System.out.println($$$)": /: 1 match/,
      "println($A)": /1 more would match with a qualifier/,
      "void open($$$) { $$$ }": /: 1 match/,
      "@Test": /: 1 match/,
    },
    broken: [
      ["(n));\n    }", "(n));"],
      ["(n));", "(n))"],
    ],
    valid: [["shout(n)", 'switch (o) { case Lid(var _) when n > 1 -> """\n a"""; default -> ""; }']],
  },
  {
    path: "a.c",
    text: `#ifdef __cplusplus
extern "C" {
#endif
#define TWICE(x) \\
  (shout(x) * 2)
typedef struct box_s {
  int size;
  void (*close)(void);
} Box;
static int shout(int n);
BEGIN_DECLS

/* Opens. */
PUBLIC(Box *)
box_open(int n) {
#ifdef _WIN32
  if (n) {
#else
  if (!n) {
#endif
    shout(n);
  }
}
local int ZEXPORT old(a)
  int a;
{
  int b = a;
  return '}';
}
#if 0
it's { gone
#endif
static int shout(int n) { return n; }
#ifdef __cplusplus
}
#endif
`,
    map: [
      "4-5 macro TWICE",
      "6-9 struct Box",
      "7  field size",
      "8  field close",
      "10 prototype shout(int n)",
      "14-23 function box_open(int n)",
      "24-29 function old(a)",
      "33 function shout(int n)",
    ],
    spellings: { box_open: "13-23", shout: "33-33", box_s: "6-9", "Box.size": "7-7", TWICE: "4-5" },
    patterns: {
      "shout($A)": /: 1 match[\s\S]*in function box_open[\s\S]*Not searched, in macros.*a\.c:5\]/,
      "return $A;": /: 2 matches/,
    },
    broken: [
      ["'}';\n}", "'}';\n"],
      ["b = a;", "b = a"],
      ["b = a;", "b = ;"],
      ["b = a;", 'b = "a;'],
      ["    shout(n);", "    shout(n;"],
    ],
    valid: [
      [
        "int b = a;",
        "list_for_each(p, a) { va_arg(p, struct x *); }\n  foreach (p)\n    use(p);\n  LOCK(a)\n  int b = a;",
      ],
      ["BEGIN_DECLS", "static __init int x ALIGNED(8);\nmodule_init(x)\nBEGIN_DECLS"],
    ],
  },
  {
    path: "a.cpp",
    text: `namespace a::b {
class API Box final : public Base<int> {
  Q_OBJECT
 public:
  Box() : size_{1}, other_(2) {}
  void open(int n) const NOEXCEPT;
  bool operator==(const Box& other) const { return true; }
 private:
  std::map<int, int> size_ = {};
};

// Opens.
template <class T = int>
std::vector<T> Box::open(int n) const {
  auto text = R"(})";
  return util::shout(n);
}
Box::~Box() {}
}
TEST(BoxTest, Opens) { shout(1); }
TEST_CASE("it closes", "[box]") {}
`,
    map: [
      "1-19 namespace a.b",
      "2-10  class Box",
      "5   constructor Box()",
      "6   prototype open(int n)",
      "7   method operator==(const Box& other)",
      "9   field size_",
      "13-17  method Box.open(int n)",
      "18  method Box.~Box()",
      "20 test BoxTest.Opens",
      "21 test it closes",
    ],
    spellings: {
      Box: "2-10",
      "Box.open": "12-17",
      "a::b::Box::open": "12-17",
      "Box::~Box": "18-18",
      "Box::operator==": "7-7",
      "BoxTest.Opens": "20-20",
    },
    patterns: {
      "util::shout($A)": /: 1 match[\s\S]*in method a\.b\.Box\.open/,
      "shout($$$)": /: 1 match[\s\S]*1 more would match with a scope/,
    },
    broken: [["shout(n);\n}", "shout(n);\n"]],
    valid: [["auto text", "emit changed();\n  FMT_TRY { f(); }\n  FMT_CATCH(...) {}\n  auto text"]],
  },
];
