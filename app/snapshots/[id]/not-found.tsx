export { MissingSnapshot as default } from "@/components/share/missing-snapshot";
