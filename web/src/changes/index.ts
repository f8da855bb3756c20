export { ChangeCard } from "./card/card";
