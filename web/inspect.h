#pragma once

/* Compares the capture on stdin, which is called `name`, and writes the inspector's report to
 * stdout. Returns a JSON object: "error" alone, or the Outcome of web/types.d.ts. Call it once in
 * an instance of the module, whose end frees its memory. */
const char *web_inspect(const char *name);
