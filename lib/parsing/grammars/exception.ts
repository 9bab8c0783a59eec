import type { Grammar } from "./grammar";

/** An exception that no logger wrapped: Java, .NET, Node, or a Python traceback. */
export const exception: Grammar = {
  id: "exception",
  header:
    /^(?:(?:header: .{0,1000})?Traceback \(most recent call last\):|Exception in thread |Unhandled exception\. |Caused by: |(?:[\w$]{1,60}\.){0,12}[A-Z][\w$]{0,80}(?:Exception|Error)(?: \[\w{1,40}\])?(?::|$))/,
  parse: (text) => ({ message: text.replace(/^header: .*(?=Traceback \()/, ""), level: "error" }),
  samples: [
    {
      text: 'Traceback (most recent call last):\n  File "fire.py", line 9, in fire\n    burn()\nkiln.Cold: (404)\nReason: Not Found',
      expect: { continuation: '  File "fire.py", line 9, in fire\n    burn()\nkiln.Cold: (404)\nReason: Not Found' },
    },
    {
      text: "java.io.IOException: no fuel\n\tat io.example.Kiln.fire(Kiln.java:9)\nCaused by: java.io.EOFException\n\t... 3 more",
      expect: { level: "error", message: "java.io.IOException: no fuel" },
    },
    {
      text: "HttpError: request failed\n    at fire (/src/fire.js:9:1) {\n  statusCode: 409\n}",
      expect: { continuation: "    at fire (/src/fire.js:9:1) {\n  statusCode: 409\n}" },
    },
  ],
};
