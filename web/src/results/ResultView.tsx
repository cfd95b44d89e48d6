import { Empty } from "../ui/Notice";

export function ResultView() {
  return <Empty>This view is not built yet.</Empty>;
}
