// The same planted faults, built by Maven and by Gradle.
import { type Files, mavenProject } from "../testkit/index.ts";
import { manyFiles, type Scenario, type Tool, times } from "./scenario.ts";

const testClass = (name: string, body: string): [string, string] => [
  `src/test/java/shop/${name}.java`,
  `package shop;\nimport static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.Test;\nclass ${name} {\n${body}}\n`,
];

const sourceClass = (name: string, body: string): [string, string] => [
  `src/main/java/shop/${name}.java`,
  `package shop;\npublic class ${name} {\n${body}}\n`,
];

const PASSING = manyFiles(70, (n) =>
  testClass(`Item${n}Test`, times(3, (k) => `  @Test void keepsItem${k}() {}\n`).join("")),
);

const besidePassing = (...files: [string, string][]): Files => ({ ...PASSING, ...Object.fromEntries(files) });

const FAULTS: (Omit<Scenario, "command"> & { files: Files })[] = [
  { name: "passing", files: PASSING, facts: ["BUILD SUCCESS"] },
  {
    name: "failing",
    files: besidePassing(
      sourceClass(
        "Prices",
        '  static int read(String text) {\n    try { return Integer.parseInt(text); }\n    catch (RuntimeException cause) { throw new IllegalStateException("bad price list", cause); }\n  }\n',
      ),
      testClass(
        "CartTest",
        '  @Test void addsTax() { assertEquals(108, 107); }\n  @Test void readsPrice() { Prices.read("1,50"); }\n  @Test @org.junit.jupiter.api.Disabled void prints() {}\n',
      ),
    ),
    facts: [
      ...["addsTax", "expected: <108> but was: <107>", "CartTest.java:5"],
      ...["readsPrice", "bad price list", 'For input string: "1,50"', "Prices.java:5"],
    ],
  },
  {
    name: "identical-failures",
    files: Object.fromEntries([
      sourceClass("Database", '  static void open() { throw new IllegalStateException("connection refused"); }\n'),
      testClass("OrderTest", times(50, (n) => `  @Test void order${n}Loads() { Database.open(); }\n`).join("")),
    ]),
    facts: [...times(50, (n) => `order${n}Loads`), "connection refused", "Database.java:3"],
  },
  {
    name: "build-failure",
    files: besidePassing(testClass("CartTest", '  @Test void addsTax() { int total = "107"; new Basket(); }\n')),
    facts: ["CartTest.java:", "cannot find symbol", "class Basket", "String cannot be converted to int"],
  },
  {
    name: "overflowing",
    files: manyFiles(24, (n) =>
      sourceClass(`Part${n}`, times(4, (k) => `  int price${k}() { return basePrice(${k}); }\n`).join("")),
    ),
    facts: [...times(24, (n) => `Part${n}.java`), "cannot find symbol", "basePrice(int)"],
  },
  {
    name: "crashing",
    files: besidePassing(testClass("ShutdownTest", "  @Test void stops() { Runtime.getRuntime().halt(134); }\n")),
    facts: ["134"],
  },
];

const JUPITER = { group: "org.junit.jupiter", artifact: "junit-jupiter", version: "5.11.4" };

const POM = String(mavenProject({})["pom.xml"])
  .replace("<groupId>junit<", `<groupId>${JUPITER.group}<`)
  .replace("<artifactId>junit<", `<artifactId>${JUPITER.artifact}<`)
  .replace("4.13.2", JUPITER.version);

const MAVEN = "mvn --batch-mode {colour}";

const GRADLE_BUILD = `plugins { id "java" }
repositories { mavenCentral() }
dependencies {
  testImplementation "${JUPITER.group}:${JUPITER.artifact}:${JUPITER.version}"
  testRuntimeOnly "org.junit.platform:junit-platform-launcher"
}
test { useJUnitPlatform() }
`;

const GRADLE_LOGGING = 'test { testLogging { events "passed", "skipped", "failed"; exceptionFormat = "full" } }\n';

const gradleProject = (build: string, files: Files = {}): Files => ({
  ...files,
  "build.gradle": build,
  "settings.gradle": 'rootProject.name = "shop"\n',
});

const filesOf = (name: string): Files | undefined => FAULTS.find((fault) => fault.name === name)?.files;

export const JAVA: Tool[] = [
  {
    name: "maven",
    versionCommand: "mvn --version",
    colourFlag: "-Dstyle.color=always",
    scenarios: [
      ...FAULTS.map((fault) => ({ ...fault, files: { ...fault.files, "pom.xml": POM }, command: `${MAVEN} test` })),
      {
        name: "downloads",
        files: { "pom.xml": POM, ...Object.fromEntries([sourceClass("Cart", "")]) },
        command: `${MAVEN} -Dmaven.repo.local="$HOME/repository" compile`,
        facts: ["BUILD SUCCESS"],
      },
      {
        name: "load-error",
        files: { "pom.xml": POM.replace(JUPITER.version, "99.0") },
        command: `${MAVEN} --offline test`,
        facts: ["Could not resolve dependencies", "junit-jupiter:jar:99.0"],
      },
    ],
  },
  {
    name: "gradle",
    versionCommand: "gradle --version",
    colourless: true,
    scenarios: [
      ...FAULTS.map((fault) => ({
        ...fault,
        files: gradleProject(GRADLE_BUILD + GRADLE_LOGGING, fault.files),
        command: "gradle --no-daemon test",
      })),
      {
        name: "default-logging",
        files: gradleProject(GRADLE_BUILD, { ...filesOf("failing"), ...filesOf("identical-failures") }),
        command: "gradle --no-daemon build",
        facts: [...times(50, (n) => `order${n}Loads`), "addsTax", "CartTest.java:5", "readsPrice", "52 failed"],
      },
      {
        name: "load-error",
        files: gradleProject(`${GRADLE_BUILD}publishEverything()\n`),
        command: "gradle --no-daemon --stacktrace test",
        facts: ["Could not find method publishEverything()", "build.gradle' line: 8"],
      },
    ],
  },
];
