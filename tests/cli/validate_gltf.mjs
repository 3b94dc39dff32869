// Usage: node validate_gltf.mjs FILE.glb
// Prints what the Khronos validator finds, and exits with 1 on an error or a warning.
import {readFileSync} from 'node:fs';
import validator from 'gltf-validator';

const {issues} = await validator.validateBytes(new Uint8Array(readFileSync(process.argv[2])));
console.log(JSON.stringify(issues.messages.filter((message) => message.severity < 2)));
process.exitCode = issues.numErrors + issues.numWarnings > 0 ? 1 : 0;
