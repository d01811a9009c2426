import { assertEquals } from "#assert";
import { formatConllu, loadParser } from "../../lib/mod.ts";
import { run, scratch, testWith } from "../support/harness.ts";

/** Multiword tokens, words with spaces, and scripts without them. */
const TEXTS = {
  fr: "Il parle aux 20 000 élèves. « Viens-tu ? »",
  he: "הילדים אכלו בגן.",
  tr: "BU ÇOK GÜZELDİR.",
  vi: "Tôi đến thành phố, gặp bạn bè.",
  zh: "我们去图书\n馆看书。你喜欢吗？",
  th: "ฉันชอบกินข้าว วันนี้อากาศดี",
};

testWith(
  ["transformers-python", "udvalidate"],
  "multi-dependency's trees from raw text pass UD's validator at level 2",
  async () => {
    await using folder = scratch();
    using parser = await loadParser("multi-dependency");
    const written = Object.entries(TEXTS).flatMap(([language, text]) =>
      parser.parse(text, { language }).map(formatConllu)
        .map((sentence) => sentence.replace("# sent_id = ", `$&${language}-`))
    );
    const path = folder.file("all.conllu", written.join(""));
    const { code, out, err } = await run("udvalidate", ["--lang=ud", "--level=2", path]);
    assertEquals(code, 0, out + err);
  },
);
