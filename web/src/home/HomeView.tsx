import { Empty } from "../ui/Notice";

export function HomeView() {
  return <Empty>This view is not built yet.</Empty>;
}
