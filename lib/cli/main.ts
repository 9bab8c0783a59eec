#!/usr/bin/env node
import { CommanderError } from "commander";
import { codeOf, UserError } from "@/lib/model/errors";
import { printError } from "./output";
import { createProgram } from "./program";

const BAD_USAGE = 2;
/** EX_SOFTWARE: a bug, which must not pass for `--fail-on` being met. */
const INTERNAL_ERROR = 70;

// As in `retrace analyze … | head`.
process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? process.exitCode : INTERNAL_ERROR));

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : BAD_USAGE);
  if (error instanceof UserError) printError(error.message);
  else console.error(error);
  process.exit(error instanceof UserError ? BAD_USAGE : INTERNAL_ERROR);
}
