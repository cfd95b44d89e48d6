import { Empty } from "../ui/Notice";

export function ExplainView() {
  return <Empty>This view is not built yet.</Empty>;
}
