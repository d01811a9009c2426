/** The released command lines. */
import { ARCS, CHARACTERS, GRAPH, PHRASES, SPAN, stored } from "./programs/choices.ts";
import { copy, released } from "./support.ts";
import { output } from "../support/harness.ts";

export const setFlags = (set) =>
  Object.entries(set).flatMap(([path, value]) => ["--set", `${path}=${JSON.stringify(value)}`]);

const each = (flag, values) => values.split(" ").map((value) => `${flag} ${value}`).join(" ");
const SCALE = each("--scale", "smoke compact paper");
const PUNCT = each("--punct", "tag form keep");
const TRAINING = `--out o ${SCALE} --licence l --credit c --seed 0 --set a=1 --set b=2 --json`;

/** Every command, with every flag and every choice. Flags that conflict have a line each. */
export const EVERY_FLAG = [
  `score g p --params spmrl --evalb ${PUNCT} --subtypes --json`,
  `parse m f ${each("--input", "text tokens conllu brackets")} --language en --k-best 2 --json`,
  "parse m --confidence",
  `train constituency ${TRAINING} --steps 1 --corpus c --words w --params collins --params spmrl`,
  `train dependency ${TRAINING} --minutes 0.5 --train t --dev d --test t ${PUNCT} --no-tags ` +
  each("--decoder", "eisner spanning-tree"),
  `pretrain language-model a b ${TRAINING} --steps 1`,
  `pretrain word-order a ${TRAINING} --minutes 0.5`,
  "order m f --beam 2 --json",
  "calibrate m --corpus c --language en --json",
  "calibrate m --dev d --test t",
  "data list",
  "data get id",
  "data link id folder",
  "data export id train",
  `run e ${SCALE} --only r --on slurm --on local --jobs 2 --dry-run`,
  `reproduce n --retrain --only r ${SCALE}`,
  "kernel --name n --force",
  "doctor",
];

const json = async (args, options?) =>
  (await output(args, options)).trim().split("\n").map((line) => JSON.parse(line));
const tokens = (name) => ({
  stdin: released(`parse-${name}`).sentences.map((words) => `${words.join(" ")}\n`).join(""),
});
const parsing = (name) => ["parse", stored(`models/${name}`), "--input", "tokens"];

/** What `train` and `pretrain` print, less what depends on the machine or on near ties. */
async function trained(args) {
  const [{ dev, hash, steps, parameters }] = await json([...args, "--scale=smoke", "--json"]);
  return {
    scores: Object.fromEntries(Object.keys(dev).map((m) => [m, 1])),
    hash,
    steps,
    parameters,
  };
}

/** Commands that are carried out. Each takes a scratch folder. */
export const COMMANDS = {
  "parse-brackets": () => output(parsing("span-characters"), tokens("span-characters")),
  "parse-confidence": () =>
    json([...parsing("joint"), "--language", "en", "--confidence"], tokens("joint-en")),
  "parse-k-best": () =>
    json([...parsing("graph-tags"), "--k-best", "3", "--json"], tokens("graph-tags")),
  async "parse-conllu"() {
    const lines = (await output(parsing("graph-tags"), tokens("graph-tags"))).split("\n");
    return lines.filter((line) => /^\d/.test(line)).map((line) => {
      const [id, form, , upos, , , head, deprel] = line.split("\t");
      return [id, form, upos, head, deprel].join(" ");
    });
  },
  order: () =>
    output(["order", stored("models/word-order"), "--beam", "6"], { stdin: "dog The ." }),
  "score-brackets": () =>
    json(["score", PHRASES.test, "-", "--params", "spmrl", "--evalb", "--json"], {
      stdin: Deno.readTextFileSync(PHRASES.test).replaceAll("(VP ", "(PP "),
    }),
  "score-conllu": () =>
    json(["score", ARCS.test, "-", "--punct", "form", "--subtypes", "--json"], {
      stdin: Deno.readTextFileSync(ARCS.test).replaceAll("\tdet\t", "\tamod\t"),
    }),
  async "train-constituency"(folder) {
    const files = ["--train", PHRASES.train, "--dev", PHRASES.dev, "--test", PHRASES.test];
    const terms = ["--licence", "CC0", "--credit", "Us", "--params", "spmrl", "--seed", "3"];
    const size = ["--steps", "2", ...setFlags({ ...SPAN, ...CHARACTERS })];
    const out = ["--out", folder.path("model")];
    return await trained(["train", "constituency", ...files, ...terms, ...size, ...out]);
  },
  async "train-dependency"(folder) {
    const files = ["--train", ARCS.train, "--dev", ARCS.dev, "--out", folder.path("model")];
    const kind = [
      "--no-tags",
      "--decoder",
      "spanning-tree",
      "--punct",
      "tag",
      "--words",
      "characters",
    ];
    const size = ["--steps", "2", ...setFlags(GRAPH)];
    return await trained(["train", "dependency", ...files, ...kind, ...size]);
  },
  async calibrate(folder) {
    copy(stored("models/span-characters"), folder.path("model"));
    const args = ["calibrate", folder.path("model"), "--dev", PHRASES.test, "--json"];
    const [{ temperature, softening, dev }] = await json(args);
    return [temperature, softening, dev.error].map((x) => typeof x);
  },
};
