import { Empty } from "../ui/Notice";

export function RunView() {
  return <Empty>This view is not built yet.</Empty>;
}
