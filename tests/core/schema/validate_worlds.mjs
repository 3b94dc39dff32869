// Holds each line of stdin, a world, against the schema. Prints "valid" or the first fault for each.
import { readFileSync } from "node:fs";
import Ajv from "ajv";

const schema = JSON.parse(readFileSync("worlds/world.schema.json", "utf8"));
const validate = new Ajv().compile(schema);
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const fault = validate(JSON.parse(line)) ? null : validate.errors[0];
  console.log(fault ? `${fault.instancePath} ${fault.message} ${JSON.stringify(fault.params)}` : "valid");
}
