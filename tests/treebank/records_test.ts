import { assert, assertEquals, assertMatch, assertThrows } from "#assert";
import { ParselabError } from "../../lib/support/errors.ts";
import { parseItems } from "../../lib/support/lines.ts";
import { Random } from "../../lib/support/random.ts";
import { csvFormat } from "../../lib/treebank/csv_records.ts";
import { jsonlFormat } from "../../lib/treebank/records.ts";

const read = (format) => (text, field = "text") =>
  parseItems(text, format(field), "file").map(({ fields, ...record }) => ({
    ...record,
    fields: Object.fromEntries([...fields].map(([name, json]) => [name, JSON.parse(json)])),
  }));
const csv = read(csvFormat);
const jsonl = read(jsonlFormat);
const unplaced = (records) => records.map(({ line: _, ...record }) => record);

const ATOMS = ["a", "é", "😀", " ", ",", ";", "\t", "|", '"', '""', "\n", "\\", "007"];
const drawText = (random) =>
  Array.from({ length: random.below(6) }, () => ATOMS[random.below(ATOMS.length)]).join("");

Deno.test("any table survives CSV, with each delimiter and line end", () => {
  for (let trial = 0; trial < 300; trial++) {
    const random = new Random("csv", trial);
    const delimiter = ",;\t|"[trial % 4];
    const rows = [0, 1, 2].map((i) => [`r${i}`, drawText(random), drawText(random)]);
    const written = (cell) =>
      /^\s|["\n]/.test(cell) || cell.includes(delimiter) ? `"${cell.replaceAll('"', '""')}"` : cell;
    const lines = [["id", "text", "note"], ...rows].map((row) => row.map(written).join(delimiter));
    const text = lines.join("\n").replaceAll("\n", ["\n", "\r\n", "\r"][trial % 3]);
    const expected = rows.map(([id, text, note]) => ({ text, fields: { id, note } }));
    assertEquals(unplaced(csv(text)), expected, JSON.stringify(text));
  }
});

Deno.test("a CSV file reads alike as spreadsheets and people lay it out", () => {
  const expected = [{ text: 'Say "hi", Al.', fields: { id: "007" } }];
  const layouts = [
    'id,text\n007,"Say ""hi"", Al."\n',
    '\ufeff"id","text"\r\n"007","Say ""hi"", Al."',
    'sep=;\nid;text\n007;Say "hi", Al.\n',
    'My survey,,\n,,\nid,text,\n\n007,"Say ""hi"", Al.",\n,,\n',
    'id, Text \n007, "Say ""hi"", Al."\n',
    'text\tid\nSay "hi", Al.\t007\n',
  ];
  for (const text of layouts) assertEquals(unplaced(csv(text)), expected, text);
  assertEquals(csv('id\ttext\n1\t"Go," she said.\n')[0].text, '"Go," she said.');
  assertEquals(csv('text\nYes, no; well\n"A, b"').map(({ text }) => text), [
    "Yes, no; well",
    "A, b",
  ]);
  assertEquals(csv(",a,a,text\n0,1,2,Go\n")[0].fields, { column_1: "0", a: "1", a_3: "2" });
});

Deno.test("a broken CSV row is a fault at its own line, and the next row is read", () => {
  const rows = [
    "id,text",
    '1,"Two\nlines"',
    "2,Yes, no",
    "3",
    '4,"Stray\n5,a "b" c',
    "6,Fine",
  ];
  const records = csv(rows.join("\n"));
  assertEquals(records.map(({ line }) => line), [2, 4, 5, 6, 8]);
  assertMatch(records[1].fault, /3 cell\(s\), and the header 2; put a cell/);
  assertMatch(records[2].fault, /1 cell\(s\), and the header 2$/);
  assertMatch(records[3].fault, /quotes from here to line 7 do not pair/);
  assertEquals([records[0].text, records[4].text], ["Two\nlines", "Fine"]);
});

const texts = (table) => csv(table).map(({ text, fault }) => text ?? fault);

Deno.test("a stray quote swallows no rows", () => {
  const tables = [
    'id\ttext\n1\t"Hello, she said.\n2\tShe left.\n3\tThat is all."',
    'id,text\n1,"Hello, she said.\n2,She left.\n3,That is all."',
    'text;who\n"Hello, she said.;ann\nShe left.;bob\nThat is all.";cy',
  ];
  for (const table of tables) {
    const [{ line, fault }, ...others] = csv(table);
    assertEquals([line, others], [2, []]);
    assertMatch(fault, /^a quote opens here and closes on line 4, but those lines look like rows/);
  }
  // With tabs, quotes that cannot be the table's are the text's.
  for (const last of ["That is all.", 'That is "all" now.']) {
    const records = csv(`id\ttext\n1\t"Hello, she said.\n\n2\t${last}\n3\tGo.`);
    assertEquals(records, [
      { line: 2, text: '"Hello, she said.', fields: { id: "1" } },
      { line: 4, text: last, fields: { id: "2" } },
      { line: 5, text: "Go.", fields: { id: "3" } },
    ]);
  }
});

Deno.test("a quoted cell of several lines is one text, delimiters and all", () => {
  const cells = ["Dear Sir,\nHello, world", "Well\nit is fine,really", "One\n\n\tTwo", "a\n1\n2"];
  for (const cell of cells) {
    for (const gap of ",\t") {
      assertEquals(texts(`who${gap}text\nann${gap}"${cell}"\nbob${gap}Go`), [cell, "Go"]);
      assertEquals(texts(`text${gap}id\n"${cell}"${gap}1\n`), [cell]);
    }
  }
});

Deno.test("a row with a cell too many is refused, even if the last is empty", () => {
  assertMatch(csv("id,text,note\n1,We left, sadly.,")[0].fault, /4 cell\(s\), and the header 3/);
  assertEquals(texts("id,text,note,\n1,Go,,\n2,Stop,"), ["Go", "Stop"]);
});

Deno.test("a title that holds the field's name is not the header", () => {
  const titles = ["Reviews, text, and stars", "Text", "Text,,", "Kind,text,\nBy me, today, here\n"];
  for (const title of titles) {
    assertEquals(unplaced(csv(`${title}\nid,stars,text\n1,5,Good soup.`)), [
      { text: "Good soup.", fields: { id: "1", stars: "5" } },
    ]);
  }
  assertEquals(texts("who,kind,text\nann,text,Hello"), ["Hello"]);
  assertEquals(texts("id, kind, text\n1, text, Hello"), ["Hello"]);
  assertEquals(texts("id,text\n1,Go\nid,text\n2,Stop"), ["Go", "Stop"]);
  assertThrows(
    () => csv("Reviews, text, and stars\nid, stars, text\n1, 5, Good."),
    ParselabError,
    'file:1: this line and line 2 both name "text"',
  );
});

Deno.test("a CSV row is given as soon as its line has come", () => {
  const seen = [];
  const reader = csvFormat("text")("file", ({ text }) => seen.push(text));
  const counts = ["id,text", "1,Go", '2,"Stop', 'now"'].map((text, i) => {
    reader.line(text, i + 1);
    return seen.length;
  });
  assertEquals([counts, seen], [[0, 1, 1, 2], ["Go", "Stop\nnow"]]);
});

Deno.test("a CSV file is refused where its text cannot be found", () => {
  const mistakes = [
    ["Title\nid;body\n1;Go\n", 'file:2: no field is called "text"; name the text with --field'],
    ["id;body\n1;Go\n", '(found: "id", "body")'],
    ["text,text\na,b\n", 'file:1: two columns are called "text"'],
    ['id,text\n1,"Go\n2,Stop\n', "file:2: a quote that opens in this row is not closed"],
  ];
  for (const [text, message] of mistakes) assertThrows(() => csv(text), ParselabError, message);
});

Deno.test("JSON Lines keep every other field, and a number's own digits", () => {
  const line = '{"id": 12345678901234567891, "__proto__": {"x": [1.50]}, "body": "Go."}';
  const [{ text, fields }] = parseItems(`\n ${line} \n`, jsonlFormat("body"));
  assertEquals(text, "Go.");
  assertEquals([...fields], [["id", "12345678901234567891"], ["__proto__", '{"x":[1.50]}']]);
  assertEquals(jsonl('{"text": null}\n{"text": ["a", "b"]}').map(({ text }) => text), ["", [
    "a",
    "b",
  ]]);
});

Deno.test("a broken JSON line is a fault at its own line", () => {
  const faults = [
    ['{"text": "Go"', /not a JSON object on one line/],
    ['[{"text": "Go"}]', /a list, not an object a line/],
    ['{"body": "Go"}', /no field is called "text".*"body"/],
    ['{"text": 7}', /neither a string nor a list of words/],
    [`{"text": "Go", "x": ${"[".repeat(1e5)}${"]".repeat(1e5)}}`, /nested too deeply/],
  ];
  const records = jsonl(faults.map(([line]) => line).join("\n"));
  assertEquals(records.map(({ line }) => line), [1, 2, 3, 4, 5]);
  faults.forEach(([_, cause], i) => assertMatch(records[i].fault, cause));
});

Deno.test("any damage to records gives records, or an error that names the file", () => {
  const samples = [[csv, 'id,text\n1,"A, ""b""\nc"\n2,d\n'], [jsonl, '{"id":1,"text":"a"}\n']];
  for (let trial = 0; trial < 600; trial++) {
    const random = new Random("damage", trial);
    const [reader, clean] = samples[trial % 2];
    const at = random.below(clean.length);
    try {
      const records = reader(
        clean.slice(0, at) + drawText(random) + clean.slice(at + random.below(3)),
      );
      assert(records.every(({ text, fault }) => typeof (text ?? fault) === "string"));
    } catch (error) {
      if (!(error instanceof ParselabError)) throw error;
      assertMatch(error.message, /^file:\d+: /);
    }
  }
});
