import type { Grammar } from "./grammar";

/** Go's and Rust's runtimes. */
export const panic: Grammar = {
  id: "panic",
  header: /^(?:panic: |fatal error: |thread '[^']{1,100}' (?:\(\d{1,9}\) )?panicked at )/,
  parse: (text) => ({ message: text, level: "fatal" }),
  samples: [
    {
      text: "panic: no fuel\n\ngoroutine 1 [running]:\nmain.(*Kiln).fire(0x0, {0xc0, 0x9})\n\t/src/fire.go:9 +0x1d\nexit status 2",
      expect: {
        level: "fatal",
        message: "panic: no fuel",
        continuation:
          "goroutine 1 [running]:\nmain.(*Kiln).fire(0x0, {0xc0, 0x9})\n\t/src/fire.go:9 +0x1d\nexit status 2",
      },
    },
    {
      text: "thread 'main' panicked at src/fire.rs:9:5:\nno fuel\nstack backtrace:\n   0: kilnd::fire",
      expect: { continuation: "no fuel\nstack backtrace:\n   0: kilnd::fire" },
    },
  ],
};
