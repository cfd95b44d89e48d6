import { Empty } from "../ui/Notice";

export function SetupView() {
  return <Empty>This view is not built yet.</Empty>;
}
