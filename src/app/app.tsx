import type { ReactNode } from "react";
import { ApprovalCard } from "../features/approval/approval-card.tsx";
import { Composer } from "../features/composer/composer.tsx";
import { useOutgoingPrompt } from "../features/composer/store.ts";
import { useDashboard } from "../features/dashboard/store.ts";
import { useServerDiscovery } from "../features/models/store.ts";
import { ProblemBanner } from "../features/problems/problem-banner.tsx";
import { useSettings } from "../features/settings/store.ts";
import { Sidebar } from "../features/sidebar/sidebar.tsx";
import { StatusRow } from "../features/status/status-row.tsx";
import { Transcript } from "../features/transcript/transcript.tsx";
import { Welcome } from "../features/welcome/welcome.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Header } from "./header.tsx";
import { useWindow } from "./window-store.ts";

const Dashboard = onDemand(async () => (await import("../features/dashboard/dashboard.tsx")).Dashboard);
const SettingsDialog = onDemand(async () => (await import("../features/settings/settings-dialog.tsx")).SettingsDialog);

export function App(): ReactNode {
  const dashboardOpen = useDashboard((store) => store.open);
  const settingsOpen = useSettings((store) => store.page !== null);
  useServerDiscovery();

  return (
    <div className="flex h-full">
      <Sidebar />
      <div className="flex min-w-0 flex-1 flex-col pt-2 pr-2">
        <main className="panel flex flex-1 flex-col">
          <Header />
          <Conversation />
          <div className="column flex shrink-0 flex-col gap-2 pb-2">
            <ProblemBanner />
            <ApprovalCard />
            <Composer />
          </div>
        </main>
        {dashboardOpen && <Dashboard />}
        <StatusRow />
      </div>
      {settingsOpen && <SettingsDialog />}
    </div>
  );
}

function Conversation(): ReactNode {
  const sessionFile = useWindow((store) => store.sessionFile);
  const hasItems = useWindow((store) => store.items.length > 0);
  const outgoing = useOutgoingPrompt();
  return (
    <div className="relative min-h-3 flex-1">
      {hasItems || outgoing !== null ? <Transcript key={sessionFile} outgoing={outgoing} /> : <Welcome />}
    </div>
  );
}
