import { blameWorkload } from "@/lib/rules/facts/pods";
import { affected, controller, culpritName, quoted } from "@/lib/rules/phrases";
import { mentions, only, type Rule, type SignTest, unless } from "@/lib/rules/rule";
import { crashLocations } from "@/lib/rules/text/frames";
import { capture } from "@/lib/rules/text/patterns";

const EXITS = /(?:^|\n)(?:panic|fatal error): |thread 'main' panicked|Exception in thread "main"/;

const RECOVERED = /\[recovered\]/;

const wrapsFailedCall = mentions(
  /unauthorized|forbidden|deadline exceeded|timed out|status ?code|the server |not found/,
);
const isAboutPod: SignTest = ({ object }) => object?.kind === "Pod";
const hasStack: SignTest = ({ stack }) => stack !== "";

export const rule: Rule = {
  title: "The controller crashed",
  explanation:
    "The controller hit a bug in its own code, such as a nil pointer or an uncaught exception. One unusual object often triggers it, and then it recurs on every attempt or restart. The lasting fix is a corrected controller; the stack shows where.",
  notThis:
    "A panic that only reports an API error has that error's cause. Any container that keeps exiting or cannot start is filed here too, by its workload, though that need not be a bug.",
  loggedAsRoutine: true,
  signs: {
    // The kubelet counts this as an exit, and backs off.
    overriding: only(isAboutPod, /(unable to start|starting) container process/),
    specific: [
      /runtime error: (invalid memory|index out|slice bounds|integer divide|hash of|comparing|makeslice)/,
      "nil pointer dereference",
      "assignment to entry in nil map",
      "interface conversion: ",
      /fatal error: (concurrent map|all goroutines|stack overflow|runtime|sync|unexpected signal)/,
      /(close of|send on) (closed|nil) channel/,
      /(nullpointer|classcast|indexoutofbounds|nullreference|nosuchelement|arithmetic)exception/,
      /(outofmemory|stackoverflow|noclassdeffound|nosuchmethod)error/,
      /\b(key|type|attribute|index|name|zerodivision|unboundlocal|reference|range|recursion|modulenotfound|import|assertion)error: /,
      /on a `none` value/,
      "back-off restarting failed container",
      ...unless(wrapsFailedCall, /(^|: )panic: /, "observed a panic"),
      "reflect: call of reflect.",
    ],
    general: [
      /(^| )panic: /,
      "observed a panic",
      "panicked at",
      /recovered (from )?(a )?panic/,
      /panic (occurred|serving|recovered)/,
      "segmentation violation",
      "crashloopbackoff",
      /\bpanicked: /,
      ...only(hasStack, /\b(value|runtime|notimplemented)error: .{0,40}/),
    ],
    faint: [
      /(uncaught|unhandled) exception/,
      /java\.(lang|util)\.\w+(exception|error)/,
      /valueerror: |runtimeerror: /,
      /\bpanic\b/,
      "exception in thread",
    ],
  },
  describe({ text, lower, stack, message, summary, template, object }) {
    if (/back-off restarting|crashloopbackoff|container process/.test(lower)) {
      const container = capture(text, /failed container[ =](?!in )([a-z\d-]{1,63})/);
      return {
        facts: { variant: "crash-loop", container },
        culprit: blameWorkload(object),
        template: "a container keeps crashing",
      };
    }
    const inStack = crashLocations(stack);
    const { own, innermost, former } = inStack.innermost ? inStack : crashLocations(message.slice(0, 2000));
    // A recovered panic is logged again as an error, with the stack of whatever logs that.
    const location = own ?? (RECOVERED.test(text) && !EXITS.test(text) ? undefined : innermost);
    return {
      facts: { variant: "panic", location, reason: summary },
      template: location ? `panic at ${location}` : template,
      formerTemplate: former === location ? undefined : `panic at ${former}`,
      stopsController: EXITS.test(text),
    };
  },
  headline(incident) {
    const { variant, location } = incident.facts;
    if (variant !== "crash-loop")
      return `${controller(incident)} crashed${location ? ` at ${location}` : ""}: ${quoted(incident)}`;
    const lastWords = incident.facts.reason
      ? `, and its log ends with: ${quoted({ ...incident, summary: incident.facts.reason })}`
      : "";
    if (incident.culprit)
      return `${incident.stopsController ? "The controller" : "A container of"} ${culpritName(incident)} keeps crashing${lastWords}`;
    if (incident.stopsController || incident.resources.length === 0) return `${controller(incident)} keeps crashing`;
    return `A container keeps crashing in ${affected(incident)}`;
  },
};
